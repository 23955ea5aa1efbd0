set(layers runtime batch)
if(ISOFORGE_PROGRAMS OR ISOFORGE_PYTHON)
  list(APPEND layers search hunt)
endif()
foreach(layer IN LISTS layers)
  add_subdirectory(${layer})
endforeach()

# This folder and nothing else, for trying another toolkit.
if(ISOFORGE_PROGRAMS)
  add_custom_target(isoforge_cuda_code)
  add_dependencies(isoforge_cuda_code
    isoforge_cuda_runtime isoforge_cuda_objects isoforge_cuda_probes isoforge_cuda_search isoforge_cuda_hunt)
endif()
