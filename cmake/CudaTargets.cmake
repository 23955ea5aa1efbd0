# Sets `result` to nvcc's flags for the GPUs present, or else for sm_90. The kernels become PTX once, for the oldest
# GPU, and only ptxas runs for each architecture. The driver compiles that PTX for any other GPU from Turing on.
function(isoforge_cuda_targets result nvcc)
  execute_process(COMMAND ${nvcc} --list-gpu-arch OUTPUT_VARIABLE listed COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "[0-9]+" known "${listed}")
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                  OUTPUT_VARIABLE capabilities ERROR_QUIET)
  string(REGEX MATCHALL "[0-9]+\\.[0-9]" present "${capabilities}")
  string(REPLACE "." "" present "${present}")
  list(REMOVE_DUPLICATES present)

  set(oldest 75)
  set(codes "")
  foreach(architecture IN LISTS present)
    if(architecture LESS 70 OR NOT architecture IN_LIST known) # __grid_constant__ needs Volta
      message(NOTICE "isoforge: this nvcc cannot build our kernels for sm_${architecture}, so that GPU gets no machine code")
      continue()
    endif()
    string(APPEND codes ",sm_${architecture}")
    if(architecture LESS oldest)
      set(oldest ${architecture})
    endif()
  endforeach()
  if(NOT codes)
    set(codes ",sm_90")
  endif()
  set(${result} "--gpu-architecture=compute_${oldest} --gpu-code=compute_${oldest}${codes}" PARENT_SCOPE)
endfunction()
