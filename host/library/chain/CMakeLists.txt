isoforge_add_layer(chain
  basis.cpp boundary.cpp c_api.cpp chain.cpp chain_circuit.cpp costs.cpp dual.cpp elliptic_steps.cpp factors.cpp
  lanes.cpp link.cpp planning.cpp two_power.cpp)
