isoforge_add_test(hunt SOURCES commands.cpp sampling.cpp LIBRARIES isoforge_hunt)
add_dependencies(test-hunt isoforge_program)
isoforge_add_test(hunt-gpu GPU SOURCES gpu.cpp LIBRARIES isoforge_cuda_hunt)
if(ISOFORGE_HAS_CUDA)
  add_test(NAME hunt-gpu-consumer COMMAND ${PROJECT_SOURCE_DIR}/tests/on-device $<TARGET_FILE:test-hunt-gpu>
    "[consumer],[sanitize]")
  set_tests_properties(hunt-gpu-consumer PROPERTIES LABELS gpu SKIP_RETURN_CODE 77
    ENVIRONMENT "CUDASIM_SMS=2;CUDASIM_ARCH=86;CUDASIM_RACES=1")
endif()
