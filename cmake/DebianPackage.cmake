# CPack reads this for each generator. Its own scan would make the .deb depend on what the plug-ins load, so
# this one scans the plug-ins apart, and only suggests their libraries.
if(NOT CPACK_GENERATOR STREQUAL DEB)
  return()
endif()
list(REMOVE_ITEM CPACK_COMPONENTS_ALL fmt)
set(CPACK_COMPONENT_INCLUDE_TOPLEVEL_DIRECTORY OFF)

function(packages_for result)
  set(scratch ${CPACK_ISOFORGE_BUILD}/shlibdeps)
  file(WRITE ${scratch}/debian/control "")
  execute_process(COMMAND dpkg-shlibdeps -O --ignore-missing-info --warnings=0 ${ARGN}
    WORKING_DIRECTORY ${scratch} OUTPUT_VARIABLE line OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX REPLACE "^shlibs:Depends=" "" line "${line}")
  string(REPLACE ", " ";" line "${line}")
  set(${result} "${line}" PARENT_SCOPE)
endfunction()

packages_for(needed ${CPACK_ISOFORGE_BUILD}/bin/isoforge ${CPACK_ISOFORGE_BUILD}/bin/isoforge-bench)
list(JOIN needed ", " CPACK_DEBIAN_PACKAGE_DEPENDS)

# A library with a soname has links beside it, and a plug-in has none.
file(GLOB libraries ${CPACK_ISOFORGE_BUILD}/lib/libisoforge-*.so)
foreach(library IN LISTS libraries)
  if(NOT IS_SYMLINK ${library})
    packages_for(more ${library})
    list(APPEND optional ${more})
  endif()
endforeach()
list(TRANSFORM needed REPLACE " .*" "")
list(TRANSFORM optional REPLACE " .*" "")
list(REMOVE_ITEM optional ${needed})
list(REMOVE_DUPLICATES optional)
list(JOIN optional ", " CPACK_DEBIAN_PACKAGE_SUGGESTS)
