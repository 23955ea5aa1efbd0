find_package(Catch2 REQUIRED)

add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-O0>) # optimising Catch2 takes longer than the tests run

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(isoforge_test_support STATIC ${support})
target_link_libraries(isoforge_test_support
  PUBLIC Catch2::Catch2 isoforge_options isoforge_number nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX)
target_compile_definitions(isoforge_test_support
  PUBLIC ISOFORGE_CATCH_VERSION=${Catch2_VERSION_MAJOR}
  PRIVATE ISOFORGE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# Reading these headers would take most of a test's time to build.
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_executable(isoforge_test_headers EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp) # for a test's flags
target_link_libraries(isoforge_test_headers PRIVATE isoforge_test_support)
target_precompile_headers(isoforge_test_headers PRIVATE
  <tests/support/catch.hpp> <filesystem> <fmt/format.h> <gmpxx.h> <nlohmann/json.hpp>)

# isoforge_add_test_program(NAME SOURCES … [LIBRARIES …])
# Builds bin/test-NAME.
function(isoforge_add_test_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(test-${name} ${arg_SOURCES})
  target_link_libraries(test-${name} PRIVATE isoforge_test_support ${arg_LIBRARIES})
  target_precompile_headers(test-${name} REUSE_FROM isoforge_test_headers)
endfunction()

# isoforge_add_test(NAME SOURCES … [LIBRARIES …] [GPU] [SLOW])
# Builds bin/test-NAME. Its cases tagged [shared] form a second test, NAME-shared, which reports a skip
# where the full vectors are absent. A GPU test runs on a GPU if there is one, else under the simulator.
function(isoforge_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "GPU;SLOW" "" "SOURCES;LIBRARIES")
  if(arg_GPU AND NOT ISOFORGE_HAS_CUDA)
    return()
  endif()
  isoforge_add_test_program(${name} SOURCES ${arg_SOURCES} LIBRARIES ${arg_LIBRARIES})

  set(command $<TARGET_FILE:test-${name}>)
  if(arg_GPU)
    list(PREPEND command ${PROJECT_SOURCE_DIR}/tests/on-device)
    list(APPEND labels gpu)
    set_property(GLOBAL APPEND PROPERTY isoforge_gpu_tests test-${name})
  endif()
  if(arg_SLOW)
    list(APPEND labels slow)
  endif()

  set(tests ${name})
  add_test(NAME ${name} COMMAND ${command} "~[shared]~[.]")
  foreach(source IN LISTS arg_SOURCES)
    file(STRINGS ${source} shared_cases REGEX "\\[shared\\]")
    if(shared_cases)
      add_test(NAME ${name}-shared COMMAND ${command} "[shared]")
      list(APPEND tests ${name}-shared)
      break()
    endif()
  endforeach()
  set_tests_properties(${tests} PROPERTIES LABELS "${labels}" SKIP_RETURN_CODE 77)
endfunction()

# The first test that needs the simulator would build it, while the others wait.
if(ISOFORGE_HAS_CUDA AND CUDAToolkit_VERSION_MAJOR EQUAL 13)
  add_custom_target(isoforge_simulator ALL
    COMMAND ${CMAKE_COMMAND} -E env CUDA_HOME=${CUDAToolkit_BIN_DIR}/.. ${CMAKE_CURRENT_SOURCE_DIR}/cudasim/run true)
endif()

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt library/*/CMakeLists.txt toolkit/*/CMakeLists.txt finder/*/CMakeLists.txt)
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

get_property(gpu_tests GLOBAL PROPERTY isoforge_gpu_tests)
list(JOIN gpu_tests "\n" gpu_tests)
file(WRITE ${PROJECT_BINARY_DIR}/gpu-tests.txt "${gpu_tests}\n") # for tools/gpu-check
