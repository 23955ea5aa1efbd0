# Where things are installed, and how they find each other. The installed tree may be moved.
include(GNUInstallDirs)

# Plug-ins, and the libraries that a package brings along.
set(ISOFORGE_PRIVATE_LIBDIR ${CMAKE_INSTALL_LIBDIR}/isoforge)
set(CMAKE_BUILD_RPATH ${PROJECT_BINARY_DIR}/lib)

# isoforge_install_program(TARGET)
# Installs a program and its man page, which the program writes itself.
function(isoforge_install_program target)
  file(RELATIVE_PATH libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_target_properties(${target} PROPERTIES
    INSTALL_RPATH "$ORIGIN/${libraries}/isoforge;$ORIGIN/${libraries};${CUDAToolkit_LIBRARY_DIR}")
  install(TARGETS ${target} COMPONENT programs)
  get_target_property(name ${target} OUTPUT_NAME)
  isoforge_install_description(${target} man ${CMAKE_INSTALL_MANDIR}/man1/${name}.1)
endfunction()

# isoforge_install_description(TARGET FORMAT PATH)
# Installs the output of `TARGET --describe FORMAT`.
function(isoforge_install_description target format path)
  set(file ${CMAKE_CURRENT_BINARY_DIR}/description.${format})
  install(CODE "execute_process(COMMAND [[$<TARGET_FILE:${target}>]] --describe ${format}
                                OUTPUT_FILE [[${file}]] COMMAND_ERROR_IS_FATAL ANY)" COMPONENT programs)
  cmake_path(GET path PARENT_PATH folder)
  cmake_path(GET path FILENAME name)
  install(FILES ${file} DESTINATION ${folder} RENAME ${name} COMPONENT programs)
endfunction()
