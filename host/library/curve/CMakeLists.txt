isoforge_add_layer(curve
  c_api.cpp combination.cpp curve.cpp full_images.cpp full_point.cpp ladder.cpp models.cpp point_api.cpp torsion.cpp
  two_torsion.cpp)
