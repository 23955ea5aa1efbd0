isoforge_add_layer(chain
  basis.cpp c_api.cpp chain.cpp costs.cpp executor.cpp factors.cpp lanes.cpp link.cpp planning.cpp program.cpp)
