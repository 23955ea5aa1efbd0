# A suite registers itself, so adding its file is all it takes. A folder holds one suite's helpers.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(isoforge_bench ${sources})
set_target_properties(isoforge_bench PROPERTIES OUTPUT_NAME isoforge-bench)
target_link_libraries(isoforge_bench PRIVATE isoforge_cli isoforge_options)
add_dependencies(isoforge_bench isoforge_shared) # it loads that, to time a call
isoforge_install_program(isoforge_bench)
if(CMAKE_BUILD_TYPE STREQUAL Sanitize)
  set_source_files_properties(feed.cpp PROPERTIES COMPILE_OPTIONS -O1) # it sorts millions of seeds in a test
endif()
