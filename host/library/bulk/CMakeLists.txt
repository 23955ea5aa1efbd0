isoforge_add_layer(bulk building_api.cpp chain_program.cpp ladder_program.cpp roots.cpp runner.cpp running_api.cpp)
