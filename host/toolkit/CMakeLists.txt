foreach(layer IN ITEMS plugin number json curves pmns research schedule_io)
  add_subdirectory(${layer})
endforeach()
