add_library(isoforge_cheapest STATIC cost_bound.cpp feasibility.cpp goal.cpp shell.cpp work_list.cpp worker.cpp)
target_link_libraries(isoforge_cheapest PUBLIC isoforge_moduli PRIVATE isoforge_options isoforge_static)
target_link_libraries(isoforge_internals INTERFACE isoforge_cheapest)
