add_library(isoforge_plugin STATIC plugin.cpp)
set_target_properties(isoforge_plugin PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(isoforge_plugin PRIVATE isoforge_options ${CMAKE_DL_LIBS})

# isoforge_add_plugin(NAME SOURCES … LIBRARIES …)
# Builds the target isoforge_plugin_NAME, as lib/libisoforge-NAME.so. Whatever loads it links isoforge_plugin.
function(isoforge_add_plugin name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  set(target isoforge_plugin_${name})
  add_library(${target} MODULE ${arg_SOURCES})
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME isoforge-${name} CXX_VISIBILITY_PRESET hidden INSTALL_RPATH $ORIGIN)
  target_link_libraries(${target} PRIVATE isoforge_options ${arg_LIBRARIES})
  target_link_options(${target} PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/host/library/exports.map)
  add_dependencies(isoforge_plugin ${target})
  install(TARGETS ${target} DESTINATION ${ISOFORGE_PRIVATE_LIBDIR} COMPONENT plugins)
endfunction()
