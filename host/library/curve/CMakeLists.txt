isoforge_add_layer(curve c_api.cpp curve.cpp full_point.cpp ladder.cpp point_api.cpp torsion.cpp)
