isoforge_add_test(field SOURCES reduction_plan.cpp LIBRARIES isoforge_static)
