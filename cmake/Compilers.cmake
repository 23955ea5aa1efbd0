# The dialect, warnings and include roots of all our code.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release)
endif()

# Most of a source's time goes to the headers, so a target's sources are compiled together.
set(CMAKE_UNITY_BUILD ON CACHE BOOL "Compile the sources of a target as a few units")
set(CMAKE_UNITY_BUILD_BATCH_SIZE 16)

find_program(ISOFORGE_CCACHE ccache)
if(ISOFORGE_CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${ISOFORGE_CCACHE})
  set(CMAKE_CUDA_COMPILER_LAUNCHER ${ISOFORGE_CCACHE})
endif()

# Every target of ours links this, privately.
add_library(isoforge_options INTERFACE)
target_include_directories(isoforge_options INTERFACE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_compile_options(isoforge_options INTERFACE
  "$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra;-Wshadow>"
  "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;-Xcompiler=-Wall,-Wextra>")
if(ISOFORGE_CHECKED)
  target_compile_definitions(isoforge_options INTERFACE ISOFORGE_CHECKED)
endif()
if(ISOFORGE_WERROR)
  target_compile_options(isoforge_options INTERFACE
    "$<$<COMPILE_LANGUAGE:C,CXX>:-Werror>"
    "$<$<COMPILE_LANGUAGE:CUDA>:SHELL:-Werror all-warnings>")
endif()
