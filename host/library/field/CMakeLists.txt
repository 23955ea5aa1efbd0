isoforge_add_layer(field
  c_api.cpp field.cpp make_field.cpp montgomery.cpp montgomery_constants.cpp pmns.cpp pmns_basis.cpp
  pmns_constants.cpp power.cpp primality.cpp quadratic.cpp reduction_plan.cpp square_root.cpp status.cpp
  rns/rns.cpp)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
  find_path(ISOFORGE_XBYAK_DIR xbyak/xbyak.h REQUIRED)
  target_include_directories(isoforge_field SYSTEM PRIVATE ${ISOFORGE_XBYAK_DIR})
  target_sources(isoforge_field PRIVATE
    x86_64/assembler.cpp x86_64/montgomery_kernels.cpp x86_64/numbers.cpp x86_64/pmns_kernels.cpp
    x86_64/products.cpp x86_64/routine.cpp rns/avx2.cpp rns/ifma.cpp)
  set_source_files_properties(rns/avx2.cpp PROPERTIES COMPILE_OPTIONS -mavx2)
  set_source_files_properties(rns/ifma.cpp PROPERTIES COMPILE_OPTIONS "-mavx512f;-mavx512ifma")
else()
  target_sources(isoforge_field PRIVATE no_generator.cpp)
endif()

# Each of these fills the same table of kernels, under the same names.
set_source_files_properties(montgomery.cpp pmns.cpp x86_64/pmns_kernels.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(x86_64/assembler.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON) # keeps Xbyak's names to itself
