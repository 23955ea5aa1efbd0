# libFuzzer targets for the parsers that we wrote. The `clang` preset builds them, and ./run runs one.
if(NOT CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  return()
endif()

add_custom_target(fuzzers)
foreach(name IN ITEMS expression schedule certificate keys)
  add_executable(fuzz-${name} ${name}.cpp entry.cpp)
  target_link_libraries(fuzz-${name} PRIVATE isoforge_cli isoforge_options)
  target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz-${name})
endforeach()
