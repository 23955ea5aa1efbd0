find_package(Python3 REQUIRED COMPONENTS Interpreter)

file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})
foreach(page IN LISTS pages)
  file(READ ${page} text)
  cmake_path(GET page STEM name)
  if(text MATCHES "```console")
    add_test(NAME docs-${name} COMMAND
      Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/examples.py ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ${page})
  endif()
  if(text MATCHES "```cpp\n([^`]*int main[^`]*)```") # a whole program
    file(CONFIGURE OUTPUT ${name}.cpp CONTENT "${CMAKE_MATCH_1}" @ONLY)
    add_executable(manual-${name} ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
    target_link_libraries(manual-${name} PRIVATE isoforge::protocols isoforge_options)
    add_test(NAME manual-${name} COMMAND manual-${name})
  endif()
endforeach()

add_test(NAME docs-commands COMMAND sh -c [["$0" --describe markdown | diff "$1" -]]
  $<TARGET_FILE:isoforge_program> ${PROJECT_SOURCE_DIR}/docs/commands.md)
foreach(check IN ITEMS layers links names type_names)
  add_test(NAME docs-${check} COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/${check}.py ${PROJECT_SOURCE_DIR})
endforeach()
