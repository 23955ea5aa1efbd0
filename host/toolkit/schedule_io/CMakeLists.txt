add_library(isoforge_schedule_io STATIC c_array.cpp json.cpp svg.cpp)
target_link_libraries(isoforge_schedule_io
  PUBLIC isoforge_static
  PRIVATE isoforge_options isoforge_json isoforge_number)
target_link_libraries(isoforge_internals INTERFACE isoforge_schedule_io)
