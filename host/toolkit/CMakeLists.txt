foreach(layer IN ITEMS plugin number timing json curves pmns research schedule_io)
  add_subdirectory(${layer})
endforeach()
