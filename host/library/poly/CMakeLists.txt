isoforge_add_layer(poly costs.cpp product_tree.cpp remainder_tree.cpp ring.cpp)
