foreach(layer IN ITEMS plugin number pmns research schedule_io)
  add_subdirectory(${layer})
endforeach()
