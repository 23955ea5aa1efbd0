isoforge_add_layer(builder allocation.cpp builder.cpp point_stack.cpp program_arithmetic.cpp tape.cpp)
