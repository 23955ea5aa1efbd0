# The extension isoforge._core. A test build takes its Python from the environment that tools/test makes, and
# goes without the package if there is none.
set(ISOFORGE_VENV ${PROJECT_BINARY_DIR}/venv CACHE PATH "The Python environment of the tests")
if(NOT ISOFORGE_PYTHON)
  file(GLOB found CONFIGURE_DEPENDS ${ISOFORGE_VENV}/lib/python3*/site-packages/nanobind)
  if(NOT found)
    message(STATUS "isoforge: no nanobind in ${ISOFORGE_VENV}, so building no Python package")
    return()
  endif()
  set(Python_EXECUTABLE ${ISOFORGE_VENV}/bin/python)
endif()
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_DIR OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS binding/*.cpp)
nanobind_add_module(isoforge_python NB_SUPPRESS_WARNINGS ${sources})
set_source_files_properties(binding/element.cpp binding/field.cpp binding/integers.cpp
  PROPERTIES COMPILE_OPTIONS -O2) # not -Os
set_source_files_properties(binding/module.cpp PROPERTIES COMPILE_DEFINITIONS ISOFORGE_VERSION="${PROJECT_VERSION}")
target_link_libraries(isoforge_python PRIVATE
  isoforge_options isoforge_curves isoforge_emit isoforge_engines isoforge_pmns isoforge_research isoforge_schedule_io
  isoforge_protocols_static OpenMP::OpenMP_CXX $<TARGET_NAME_IF_EXISTS:isoforge_cuda_static>)
target_link_options(isoforge_python PRIVATE LINKER:--exclude-libs,ALL)

# With build/python on its path, Python imports the package from the build.
set(package ${PROJECT_BINARY_DIR}/python/isoforge)
set_target_properties(isoforge_python PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package} PYTHON ${Python_EXECUTABLE} INSTALL_RPATH $ORIGIN)
file(MAKE_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/isoforge isoforge/*.py* isoforge/py.typed)
foreach(module IN LISTS modules)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/isoforge/${module} ${package}/${module} SYMBOLIC)
endforeach()

# A wheel holds the program, the plug-ins that were built, and CUDA's runtime, so that it imports without the toolkit.
if(SKBUILD)
  install(TARGETS isoforge_python DESTINATION isoforge COMPONENT python)
  foreach(plugin IN ITEMS isoforge_plugin_cbc isoforge_plugin_fplll isoforge_plugin_mpi)
    if(TARGET ${plugin})
      install(TARGETS ${plugin} DESTINATION isoforge COMPONENT python)
    endif()
  endforeach()
  if(ISOFORGE_HAS_CUDA)
    file(REAL_PATH ${CUDA_cudart_LIBRARY} cudart)
    install(FILES ${cudart} RENAME libcudart.so.${CUDAToolkit_VERSION_MAJOR} DESTINATION isoforge COMPONENT python)
    set_property(TARGET isoforge_python APPEND PROPERTY INSTALL_RPATH ${CUDAToolkit_LIBRARY_DIR}) # for NVRTC
  endif()
endif()
