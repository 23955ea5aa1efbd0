isoforge_add_layer(surface
  c_api.cpp ending.cpp field_engine.cpp gluing.cpp planning.cpp surface_chain.cpp surface_steps.cpp
  lanes/lane_engine.cpp lanes/octet_field.cpp)

set_source_files_properties(lanes/octet_field.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON) # a test replaces it

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_sources(isoforge_surface PRIVATE lanes/avx2.cpp lanes/ifma.cpp)
  set_source_files_properties(lanes/avx2.cpp PROPERTIES COMPILE_OPTIONS -mavx2)
  set_source_files_properties(lanes/ifma.cpp PROPERTIES COMPILE_OPTIONS "-mavx512f;-mavx512ifma")
endif()
