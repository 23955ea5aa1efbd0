isoforge_add_layer(text c_api.cpp presets.cpp reading.cpp whole_number.cpp)
