isoforge_add_layer(push c_api.cpp point_map.cpp)
