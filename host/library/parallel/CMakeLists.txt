# The only code of the libraries that knows OpenMP. Each shared library has a hidden copy of it.
isoforge_add_layer(parallel adaptive_threads.cpp loops.cpp)
target_link_libraries(isoforge_parallel PRIVATE $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)
