include(${PROJECT_SOURCE_DIR}/tests/support/checkers.cmake)

isoforge_add_test(field SOURCES arithmetic.cpp oracle.cpp pmns.cpp reduction_plan.cpp LIBRARIES isoforge_pmns)
isoforge_add_test(field-interface SOURCES interface.cpp LIBRARIES isoforge_shared)
isoforge_add_test(field-command SOURCES command.cpp)
add_dependencies(test-field-command isoforge_program)

isoforge_add_test(field-threads SOURCES threads.cpp LIBRARIES isoforge_static)
isoforge_add_race_test(field-threads)
isoforge_add_constant_time_test(field-constant-time SOURCES constant_time.cpp LIBRARIES isoforge_pmns)

add_executable(field-transcript transcript.cpp)
target_link_libraries(field-transcript PRIVATE isoforge_shared isoforge_options)
find_program(ISOFORGE_AARCH64_CXX aarch64-linux-gnu-g++)
find_program(ISOFORGE_AARCH64_QEMU qemu-aarch64)
isoforge_add_slow_test(field-aarch64 NEEDS ISOFORGE_AARCH64_CXX ISOFORGE_AARCH64_QEMU COMMAND
  ${CMAKE_CURRENT_SOURCE_DIR}/aarch64 ${PROJECT_BINARY_DIR}/aarch64 $<TARGET_FILE:field-transcript>)

# The checking build names each of these mistakes, and lets a right program be.
if(ISOFORGE_CHECKED AND CMAKE_CXX_FLAGS MATCHES "-fsanitize=[^ ]*address")
  add_executable(mistakes mistakes.cpp)
  target_link_libraries(mistakes PRIVATE isoforge_options isoforge_static)
  add_test(NAME checked-none COMMAND mistakes none)
  foreach(case IN ITEMS overrun:use-after-poison stale:use-after-poison "exhausted:invariant: room <= left_"
      "overlap:invariant: are_same_or_disjoint" "range:invariant: is_in_range")
    string(REGEX MATCH "^([a-z]+):(.*)" case "${case}")
    add_test(NAME checked-${CMAKE_MATCH_1} COMMAND mistakes ${CMAKE_MATCH_1})
    set_tests_properties(checked-${CMAKE_MATCH_1} PROPERTIES
      PASS_REGULAR_EXPRESSION "${CMAKE_MATCH_2}" ENVIRONMENT ASAN_OPTIONS=handle_abort=1)
  endforeach()
endif()
