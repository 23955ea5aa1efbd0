# libFuzzer targets for the parsers that we wrote. The `clang` preset builds them, and ./run runs one.
if(NOT CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  return()
endif()

add_custom_target(fuzzers)
function(add_fuzzer name)
  add_executable(fuzz-${name} ${name}.cpp entry.cpp)
  target_link_libraries(fuzz-${name} PRIVATE isoforge_options ${ARGN})
  target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz-${name})
  add_test(NAME fuzz-${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run ${name} -seed=1 -runs=5000)
endfunction()

add_fuzzer(certificate isoforge_cli)
add_fuzzer(expression isoforge_number)
add_fuzzer(keys isoforge_number isoforge_protocols_static)
add_fuzzer(schedule isoforge_number isoforge_schedule_io)
