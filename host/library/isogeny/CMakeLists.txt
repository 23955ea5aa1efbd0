isoforge_add_layer(isogeny c_api.cpp isogeny.cpp plan.cpp resultants.cpp)
