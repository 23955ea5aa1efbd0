add_library(isoforge_emit_checks STATIC oracle.cpp toolchain.cpp)
target_link_libraries(isoforge_emit_checks PUBLIC isoforge_test_support isoforge_emit)
target_compile_options(isoforge_emit_checks PRIVATE -O1)

isoforge_add_test(emit SOURCES headers.cpp LIBRARIES isoforge_emit_checks)
isoforge_add_test(emit-cross-checks SOURCES cross_checks.cpp LIBRARIES isoforge_emit_checks SLOW)
isoforge_add_test(emit-command SOURCES command.cpp LIBRARIES isoforge_emit)
add_dependencies(test-emit-command isoforge_program)
if(NOT ISOFORGE_HAS_CUDA)
  return()
endif()

isoforge_add_test(emit-nvcc-checks SOURCES nvcc_checks.cpp LIBRARIES isoforge_emit_checks SLOW)
target_compile_definitions(test-emit-nvcc-checks PRIVATE
  ISOFORGE_NVCC="${CMAKE_CUDA_COMPILER}" ISOFORGE_CUDA_RPATH="-rpath=${CUDAToolkit_LIBRARY_DIR}")

isoforge_add_test(emit-cuda
  SOURCES batch_layout.cpp cuda.cpp LIBRARIES isoforge_emit_checks isoforge_cuda_static GPU)
# Two wide steps; narrow steps with words 0 and 1 and no spare bit; a general reduction.
foreach(prime IN ITEMS zero-word-765 2^256-2^224+2^192+2^96-1 2^255-19)
  string(MAKE_C_IDENTIFIER emitted-${prime} name)
  set(header ${CMAKE_CURRENT_BINARY_DIR}/${name}.cuh)
  add_custom_command(OUTPUT ${header} DEPENDS isoforge_program VERBATIM
    COMMAND isoforge_program emit ${prime} --target cuda > ${header})
  add_library(${name} OBJECT kernels.cu ${header})
  target_compile_options(${name} PRIVATE --pre-include=${header})
  target_compile_definitions(${name} PRIVATE EMITTED_PRIME="${prime}")
  target_link_libraries(${name} PRIVATE isoforge_options)
  target_link_libraries(test-emit-cuda PRIVATE ${name})
endforeach()
