cmake_minimum_required(VERSION 3.24) # at 3.25, FindCUDAToolkit wants a library that CUDA 13 dropped
project(isoforge VERSION 0.1.0 DESCRIPTION "Isogeny-based cryptography on CPUs and GPUs" LANGUAGES C CXX)

option(ISOFORGE_CUDA "Build the CUDA back end if nvcc is there" ON)
option(ISOFORGE_PROGRAMS "Build isoforge and isoforge-bench, which need GMP" ON)
option(ISOFORGE_TESTS "Build the tests" OFF)
option(ISOFORGE_WERROR "Treat compiler warnings as errors" OFF)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(Install)
include(Compilers)
include(Cuda)

find_package(OpenMP COMPONENTS CXX)
if(ISOFORGE_PROGRAMS)
  find_package(OpenMP REQUIRED COMPONENTS CXX)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(GMP REQUIRED IMPORTED_TARGET gmpxx gmp)
  find_package(fmt REQUIRED)
  find_package(nlohmann_json REQUIRED)
endif()

# Everything that the two programs link. Each layer adds itself.
add_library(isoforge_internals INTERFACE)

# The Python extension links these layers. Hidden names keep their calls direct.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
add_subdirectory(host)
if(ISOFORGE_HAS_CUDA)
  add_subdirectory(cuda)
endif()
unset(CMAKE_POSITION_INDEPENDENT_CODE)
unset(CMAKE_CXX_VISIBILITY_PRESET)
if(ISOFORGE_PROGRAMS)
  add_subdirectory(tools/cli)
  add_subdirectory(bench)
  include(Packages)
  if(ISOFORGE_TESTS)
    enable_testing()
    add_subdirectory(tests)
  endif()
endif()
