isoforge_add_layer(isogeny c_api.cpp isogeny.cpp multiples.cpp plan.cpp resultants.cpp)
