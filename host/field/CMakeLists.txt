isoforge_add_layer(field reduction_plan.cpp)
