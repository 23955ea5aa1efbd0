find_package(CLI11 REQUIRED)

# What the two programs share: options, tables, signals.
file(GLOB support CONFIGURE_DEPENDS search/*.cpp support/*.cpp)
add_library(isoforge_cli STATIC ${support})
target_link_libraries(isoforge_cli
  PUBLIC isoforge_internals nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX
  PRIVATE isoforge_options CLI11::CLI11)
set_source_files_properties(support/program.cpp PROPERTIES
  COMPILE_DEFINITIONS ISOFORGE_VERSION="${PROJECT_VERSION}")

# A command registers itself, so adding its file is all it takes.
file(GLOB commands CONFIGURE_DEPENDS commands/*.cpp)
add_executable(isoforge_program main.cpp ${commands})
set_target_properties(isoforge_program PROPERTIES OUTPUT_NAME isoforge)
target_link_libraries(isoforge_program PRIVATE isoforge_cli isoforge_options)
isoforge_install_program(isoforge_program)
isoforge_install_description(isoforge_program bash ${CMAKE_INSTALL_DATADIR}/bash-completion/completions/isoforge)
isoforge_install_description(isoforge_program zsh ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions/_isoforge)

# Nothing in the commands or in CLI11 is hot, and optimising them fully would double the time to build them.
target_compile_options(isoforge_program PRIVATE $<$<CONFIG:Release>:-O1>)
set_property(SOURCE support/program.cpp APPEND PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)

if(SKBUILD) # beside the Python extension, whose libraries it shares
  set_property(TARGET isoforge_program PROPERTY INSTALL_RPATH $ORIGIN ${CUDAToolkit_LIBRARY_DIR})
  install(TARGETS isoforge_program DESTINATION isoforge COMPONENT python)
endif()
