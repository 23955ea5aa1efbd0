isoforge_add_layer(circuit circuit.cpp compiler.cpp portable.cpp radix.cpp recorder.cpp)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_sources(isoforge_circuit PRIVATE ifma.cpp)
  set_source_files_properties(ifma.cpp PROPERTIES COMPILE_OPTIONS "-mavx512f;-mavx512ifma")
endif()
