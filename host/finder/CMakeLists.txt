foreach(layer IN ITEMS driver search moduli cheapest hunt emit)
  add_subdirectory(${layer})
endforeach()
if(ISOFORGE_PROGRAMS)
  add_subdirectory(compare)
  add_subdirectory(campaign) # needs SQLite, which the Python package does without
endif()
