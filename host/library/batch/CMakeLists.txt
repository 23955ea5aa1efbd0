isoforge_add_layer(batch
  batch.cpp c_api.cpp inversion.cpp power.cpp range_check.cpp streaming.cpp vector.cpp
  lanes/lane_engine.cpp lanes/lane_field.cpp lanes/lane_interpreter.cpp lanes/portable.cpp)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_sources(isoforge_batch PRIVATE lanes/avx2.cpp lanes/ifma.cpp)
  set_source_files_properties(lanes/avx2.cpp PROPERTIES COMPILE_OPTIONS -mavx2)
  set_source_files_properties(lanes/ifma.cpp PROPERTIES COMPILE_OPTIONS "-mavx512f;-mavx512ifma")
endif()

# A test links its own version of this object, with IFMA in software.
set_source_files_properties(lanes/lane_field.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
