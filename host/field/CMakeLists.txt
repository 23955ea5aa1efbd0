isoforge_add_layer(field
  c_api.cpp field.cpp make_field.cpp montgomery.cpp montgomery_constants.cpp pmns.cpp pmns_basis.cpp
  pmns_constants.cpp power.cpp primality.cpp quadratic.cpp reduction_plan.cpp square_root.cpp status.cpp)
target_sources(isoforge_field PRIVATE no_generator.cpp)
