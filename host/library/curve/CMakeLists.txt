isoforge_add_layer(curve c_api.cpp curve.cpp ladder.cpp torsion.cpp)
