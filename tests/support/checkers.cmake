# Slow tests that run under a checking tool. Where the tool is absent, ctest lists them as not run.
include_guard(GLOBAL)
find_program(ISOFORGE_VALGRIND valgrind)
file(GLOB llvm_directories /usr/lib/llvm-*/lib)
find_library(ISOFORGE_ARCHER archer PATHS ${llvm_directories})

# isoforge_add_slow_test(NAME NEEDS variable… COMMAND …)
# The variables are those of find_program() or its like.
function(isoforge_add_slow_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "NEEDS;COMMAND")
  add_test(NAME ${name} COMMAND ${arg_COMMAND})
  set_tests_properties(${name} PROPERTIES LABELS slow)
  foreach(tool IN LISTS arg_NEEDS)
    if(NOT ${tool})
      set_tests_properties(${name} PROPERTIES DISABLED ON)
    endif()
  endforeach()
endfunction()

# isoforge_add_constant_time_test(NAME SOURCES … [LIBRARIES …])
# Builds bin/test-NAME, whose cases use tests/support/secrets.hpp, and runs it under Valgrind.
function(isoforge_add_constant_time_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  if(ISOFORGE_VALGRIND)
    isoforge_add_test_program(${name} SOURCES ${arg_SOURCES} LIBRARIES ${arg_LIBRARIES})
  endif()
  # Generated code is sealed before it runs, so Valgrind need not watch it for changes.
  isoforge_add_slow_test(${name} NEEDS ISOFORGE_VALGRIND COMMAND
    ${ISOFORGE_VALGRIND} --quiet --error-limit=no --smc-check=stack ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/test-${name})
endfunction()

# isoforge_add_race_test(NAME [CASES])
# Runs the cases of bin/test-NAME again as NAME-tsan, from a second build tree with ThreadSanitizer.
function(isoforge_add_race_test name)
  isoforge_add_slow_test(${name}-tsan NEEDS ISOFORGE_ARCHER COMMAND
    ${PROJECT_SOURCE_DIR}/tests/under-tsan ${PROJECT_BINARY_DIR}/tsan ${ISOFORGE_ARCHER} test-${name} ${ARGN})
  set_tests_properties(${name}-tsan PROPERTIES RESOURCE_LOCK tsan-tree)
endfunction()
