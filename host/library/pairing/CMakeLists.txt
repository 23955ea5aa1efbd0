isoforge_add_layer(pairing c_api.cpp cubical.cpp logarithm.cpp miller.cpp)
