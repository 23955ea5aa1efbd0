# A project of its own, built against an installed isoforge:
#   cmake -S examples -B examples-build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build examples-build
cmake_minimum_required(VERSION 3.24)
project(isoforge_examples LANGUAGES C CXX)

find_package(isoforge 0.2 REQUIRED)

add_executable(square_root square_root.c)
target_link_libraries(square_root PRIVATE isoforge::static)

add_executable(inner_product inner_product.cpp)
target_compile_features(inner_product PRIVATE cxx_std_20)
target_link_libraries(inner_product PRIVATE isoforge::isoforge)

add_executable(ladders ladders.cpp)
target_compile_features(ladders PRIVATE cxx_std_20)
target_link_libraries(ladders PRIVATE isoforge::isoforge)

add_executable(exchange exchange.cpp)
target_compile_features(exchange PRIVATE cxx_std_20)
target_link_libraries(exchange PRIVATE isoforge::protocols)

add_executable(kani kani.cpp)
target_compile_features(kani PRIVATE cxx_std_20)
target_link_libraries(kani PRIVATE isoforge::isoforge)

if(TARGET isoforge::cuda)
  add_executable(inverses inverses.cpp)
  target_compile_features(inverses PRIVATE cxx_std_20)
  target_link_libraries(inverses PRIVATE isoforge::cuda)
endif()
