add_library(isoforge_research STATIC exact.cpp genetic.cpp ilp.cpp learning.cpp methods.cpp solver.cpp)
target_link_libraries(isoforge_research
  PUBLIC isoforge_static PRIVATE isoforge_options isoforge_plugin fmt::fmt)
target_link_libraries(isoforge_internals INTERFACE isoforge_research)

pkg_check_modules(CBC QUIET IMPORTED_TARGET cbc)
if(CBC_FOUND)
  isoforge_add_plugin(cbc SOURCES solver_cbc.cpp LIBRARIES PkgConfig::CBC)
endif()
