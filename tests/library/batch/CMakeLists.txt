add_library(isoforge_batch_checks STATIC checks.cpp reference.cpp)
target_link_libraries(isoforge_batch_checks PUBLIC isoforge_test_support isoforge_static)
target_compile_options(isoforge_batch_checks PRIVATE -O1)

isoforge_add_test(batch-lanes SOURCES lanes.cpp LIBRARIES isoforge_batch_checks)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  # These two objects take the place of the library's, so that the IFMA lanes run on any processor.
  add_library(software_ifma OBJECT
    ${PROJECT_SOURCE_DIR}/host/library/batch/lanes/ifma.cpp ${PROJECT_SOURCE_DIR}/host/library/batch/lanes/lane_field.cpp)
  target_link_libraries(software_ifma PRIVATE isoforge_options)
  target_include_directories(software_ifma BEFORE PRIVATE software_ifma)
  target_compile_options(software_ifma PRIVATE -O0 -Wno-psabi "SHELL:-include immintrin.h")
  set_target_properties(software_ifma PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  isoforge_add_test(batch-software-ifma SOURCES software_ifma.cpp LIBRARIES software_ifma isoforge_batch_checks)
endif()
isoforge_add_test(batch-programs SOURCES machines.cpp programs.cpp)
add_dependencies(test-batch-programs isoforge_program isoforge_bench)
include(${PROJECT_SOURCE_DIR}/tests/support/checkers.cmake)
isoforge_add_constant_time_test(batch-constant-time SOURCES constant_time.cpp LIBRARIES isoforge_batch_checks)

if(NOT ISOFORGE_HAS_CUDA)
  return()
endif()
isoforge_add_test(batch-cuda SOURCES cuda.cpp LIBRARIES isoforge_batch_checks isoforge_cuda_static GPU)
isoforge_add_test(batch-push SOURCES push.cpp LIBRARIES isoforge_batch_checks isoforge_cuda_static GPU)
isoforge_add_test(batch-instructions SOURCES instructions.cpp LIBRARIES isoforge_batch_checks isoforge_cuda_static SLOW)
set_tests_properties(batch-instructions PROPERTIES ENVIRONMENT ISOFORGE_CACHE=)
target_compile_definitions(test-batch-instructions PRIVATE ISOFORGE_CUDA_LIBRARY="$<TARGET_FILE:isoforge_cuda>")
add_dependencies(test-batch-instructions isoforge_cuda)

# The shared libraries, as a user links them.
add_executable(batch-example ${PROJECT_SOURCE_DIR}/examples/inverses.cpp)
target_link_libraries(batch-example PRIVATE isoforge::cuda isoforge_options)
add_test(NAME batch-example COMMAND ${PROJECT_SOURCE_DIR}/tests/on-device
  bash -c [[output=$("$0") && echo "$output" && grep -q "0 1 216 144" <<<"$output"]] $<TARGET_FILE:batch-example>)
set_tests_properties(batch-example PROPERTIES SKIP_RETURN_CODE 77)

# Runs some of those cases again, on a simulated machine with these settings.
function(add_simulated_test name program cases)
  add_test(NAME batch-${name}
    COMMAND ${PROJECT_SOURCE_DIR}/tests/on-device $<TARGET_FILE:test-batch-${program}> ${cases})
  set_tests_properties(batch-${name} PROPERTIES ENVIRONMENT "CUDASIM_SMS=2;${ARGN}" SKIP_RETURN_CODE 77)
endfunction()
add_simulated_test(small-memory cuda [small] CUDASIM_MEMORY=2M)
add_simulated_test(push-small-memory push [small] CUDASIM_MEMORY=2M)
add_simulated_test(push-races push [sanitize] CUDASIM_RACES=1 CUDASIM_REVERSE=1)
add_simulated_test(two-devices cuda [devices] CUDASIM_DEVICES=2)
add_simulated_test(programs-simulated programs [simulated] CUDASIM_DEVICES=2)
add_simulated_test(no-pools cuda [small],[devices] CUDASIM_MEMORY=2M CUDASIM_NO_POOLS=1)
if(cuda_targets MATCHES "compute_75,sm_90$") # these know which code the build has
  add_simulated_test(unusable cuda [unusable] CUDASIM_DEVICES=2 CUDASIM_ARCH=70,90)
  add_simulated_test(machines programs [machines] ISOFORGE_CUDA_LIBRARIES=${CUDAToolkit_LIBRARY_DIR})
  add_dependencies(test-batch-programs test-batch-cuda)
endif()
add_simulated_test(races-shared cuda [shared],[sanitize] CUDASIM_RACES=1 CUDASIM_DEVICES=2)
add_simulated_test(reverse-shared cuda [shared],[sanitize] CUDASIM_REVERSE=1)
add_simulated_test(shapes-shared cuda [all-shapes])
add_simulated_test(isogenies-shared programs [all-isogenies])
set_tests_properties(batch-shapes-shared batch-isogenies-shared PROPERTIES LABELS slow)

add_test(NAME batch-no-gpu COMMAND test-batch-cuda [absent])
set_tests_properties(batch-no-gpu PROPERTIES ENVIRONMENT CUDA_VISIBLE_DEVICES=-1)
