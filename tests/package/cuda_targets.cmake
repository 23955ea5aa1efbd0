# Which architectures a build takes, with stand-ins for nvcc and nvidia-smi.
cmake_minimum_required(VERSION 3.24)
include(${CMAKE_CURRENT_LIST_DIR}/../../cmake/CudaTargets.cmake)
set(tools ${CMAKE_CURRENT_BINARY_DIR}/stand-ins)
set(ENV{PATH} "${tools}:$ENV{PATH}")

function(stand_in name output)
  file(WRITE ${tools}/${name} "#!/bin/sh\nprintf '${output}'\n")
  file(CHMOD ${tools}/${name} PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
endfunction()

function(expect gpus oldest codes)
  stand_in(nvidia-smi "${gpus}")
  isoforge_cuda_targets(flags ${tools}/nvcc)
  if(NOT flags STREQUAL "--gpu-architecture=compute_${oldest} --gpu-code=compute_${oldest},${codes}")
    message(FATAL_ERROR "for '${gpus}': ${flags}")
  endif()
endfunction()

stand_in(nvcc "compute_75\ncompute_86\ncompute_90\ncompute_120\n") # as CUDA 13
expect("No devices were found\n" 75 sm_90)
expect("7.0\n" 75 sm_90)
expect("6.1\n8.6\n8.6\n12.0\n" 75 sm_86,sm_120)
expect("13.0\n" 75 sm_90)

stand_in(nvcc "compute_61\ncompute_70\ncompute_75\ncompute_90\n") # as CUDA 12
expect("6.1\n7.0\n9.0\n" 70 sm_70,sm_90)
