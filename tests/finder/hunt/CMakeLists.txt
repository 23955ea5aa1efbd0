isoforge_add_test(hunt SOURCES commands.cpp sampling.cpp LIBRARIES isoforge_hunt)
add_dependencies(test-hunt isoforge_program)
isoforge_add_test(hunt-gpu GPU SOURCES gpu.cpp LIBRARIES isoforge_cuda_hunt)
