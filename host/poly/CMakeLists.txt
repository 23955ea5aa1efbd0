isoforge_add_layer(poly team.cpp)
