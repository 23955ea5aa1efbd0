add_library(isoforge_bulk_checks STATIC checks.cpp)
target_link_libraries(isoforge_bulk_checks PUBLIC isoforge_batch_checks isoforge_protocols_static)
target_compile_options(isoforge_bulk_checks PRIVATE -O0)

isoforge_add_test(bulk-lanes SOURCES building.cpp lanes.cpp LIBRARIES isoforge_bulk_checks)
isoforge_add_test(bulk-commands SOURCES commands.cpp)
add_dependencies(test-bulk-commands isoforge_program isoforge_bench)
include(${PROJECT_SOURCE_DIR}/tests/support/checkers.cmake)
isoforge_add_constant_time_test(bulk-constant-time SOURCES constant_time.cpp LIBRARIES isoforge_batch_checks)

add_executable(bulk-example ${PROJECT_SOURCE_DIR}/examples/ladders.cpp)
target_link_libraries(bulk-example PRIVATE isoforge::isoforge isoforge_options)
add_test(NAME bulk-example COMMAND bulk-example)
set_tests_properties(bulk-example PROPERTIES
  PASS_REGULAR_EXPRESSION "0x20d342d51873f1b7d9750c687d1571148f3f5ced1e350b5c5cae469cdd684efb")

if(NOT ISOFORGE_HAS_CUDA)
  return()
endif()
isoforge_add_test(bulk-cuda SOURCES cuda.cpp LIBRARIES isoforge_bulk_checks isoforge_cuda_static GPU)
set(cache ISOFORGE_CACHE=${CMAKE_CURRENT_BINARY_DIR}/kernels) # compiling is most of their time
set_tests_properties(bulk-cuda PROPERTIES ENVIRONMENT ${cache})

# Runs some of those cases again, on a simulated machine with these settings.
function(add_simulated_bulk_test name cases)
  add_test(NAME bulk-${name} COMMAND ${PROJECT_SOURCE_DIR}/tests/on-device $<TARGET_FILE:test-bulk-cuda> ${cases})
  set_tests_properties(bulk-${name} PROPERTIES ENVIRONMENT "CUDASIM_SMS=2;${cache};${ARGN}" SKIP_RETURN_CODE 77)
endfunction()
add_simulated_bulk_test(races [sanitize] CUDASIM_RACES=1 CUDASIM_REVERSE=1)
add_simulated_bulk_test(small-devices [devices] CUDASIM_DEVICES=2 CUDASIM_MEMORY=2M)
add_test(NAME bulk-commands-simulated
  COMMAND ${PROJECT_SOURCE_DIR}/tests/on-device $<TARGET_FILE:test-bulk-commands> [simulated])
set_tests_properties(bulk-commands-simulated PROPERTIES
  ENVIRONMENT "CUDASIM_SMS=2;CUDASIM_DEVICES=2" SKIP_RETURN_CODE 77)
set_tests_properties(bulk-races PROPERTIES LABELS slow)
