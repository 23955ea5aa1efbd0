isoforge_add_layer(isogeny c_api.cpp clear_prime.cpp isogeny.cpp plan.cpp resultants.cpp)
