if(NOT ISOFORGE_HAS_CUDA)
  return()
endif()
add_test(NAME cuda-targets COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_SOURCE_DIR}/../package/cuda_targets.cmake)

# The groups that need few programs built. `selftest` alone runs them all.
add_test(NAME cudasim COMMAND ${PROJECT_SOURCE_DIR}/tests/on-device
  env -u LD_PRELOAD -u CUDASIM_SMS ${CMAKE_CURRENT_SOURCE_DIR}/selftest arithmetic bugs machines)
set_tests_properties(cudasim PROPERTIES LABELS slow SKIP_RETURN_CODE 77 ENVIRONMENT CUDASIM_SMS=2)
