add_library(search_oracle STATIC oracle.cpp)
target_link_libraries(search_oracle PUBLIC isoforge_search isoforge_test_support)
target_compile_options(search_oracle PRIVATE -O1)

isoforge_add_test(search SOURCES cpu.cpp count.cpp regions.cpp LIBRARIES search_oracle)
isoforge_add_test(search-commands SOURCES commands.cpp LIBRARIES search_oracle)
add_dependencies(test-search-commands isoforge_program)

isoforge_add_test(search-gpu GPU SOURCES gpu.cpp LIBRARIES search_oracle isoforge_cheapest isoforge_cuda_search)
if(ISOFORGE_HAS_CUDA)
  add_dependencies(test-search-gpu isoforge_program)
  add_test(NAME search-gpu-races COMMAND ${PROJECT_SOURCE_DIR}/tests/on-device $<TARGET_FILE:test-search-gpu> "[sanitize]")
  set_tests_properties(search-gpu-races PROPERTIES LABELS gpu SKIP_RETURN_CODE 77
    ENVIRONMENT "CUDASIM_SMS=2;CUDASIM_DEVICES=2;CUDASIM_RACES=1;CUDASIM_REVERSE=1")
  add_test(NAME search-gpu-consumer COMMAND ${PROJECT_SOURCE_DIR}/tests/on-device $<TARGET_FILE:test-search-gpu> "[consumer]")
  set_tests_properties(search-gpu-consumer PROPERTIES LABELS gpu SKIP_RETURN_CODE 77
    ENVIRONMENT "CUDASIM_SMS=2;CUDASIM_DEVICES=3;CUDASIM_ARCH=75,86,90")
endif()
