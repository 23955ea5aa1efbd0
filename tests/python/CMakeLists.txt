if(NOT TARGET isoforge_python)
  return()
endif()
get_target_property(python isoforge_python PYTHON)
set(pytest ${python} -B -m pytest --quiet ${CMAKE_CURRENT_SOURCE_DIR})

add_test(NAME python COMMAND ${pytest} -m "not gpu and not slow")
add_test(NAME python-wheel COMMAND ${pytest} -m slow -k "not passagemath")
add_test(NAME python-sage COMMAND ${pytest} -m slow -k passagemath)
set_tests_properties(python-wheel python-sage PROPERTIES LABELS slow)
if(ISOFORGE_HAS_CUDA)
  add_test(NAME python-gpu COMMAND ${PROJECT_SOURCE_DIR}/tests/on-device ${pytest} -m gpu)
  set_tests_properties(python-gpu PROPERTIES LABELS gpu SKIP_RETURN_CODE 77)
endif()

get_directory_property(tests TESTS)
set_property(TEST ${tests} PROPERTY ENVIRONMENT
  PYTHONPATH=${PROJECT_BINARY_DIR}/python ISOFORGE_BUILD=${PROJECT_BINARY_DIR}
  CXX=${CMAKE_CXX_COMPILER} ISOFORGE_WERROR=${ISOFORGE_WERROR}) # the wheel is built as the rest was, for ccache
