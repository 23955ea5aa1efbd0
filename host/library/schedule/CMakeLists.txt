isoforge_add_layer(schedule executor.cpp instructions.cpp planning.cpp timing.cpp)
