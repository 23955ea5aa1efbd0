isoforge_add_layer(integer inverse.cpp limbs.cpp)
