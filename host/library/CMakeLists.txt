# libisoforge, shared and static, from the same objects. Our programs and tests link the static one, which
# also holds the internal names; the shared one exports the C interface alone.
add_library(isoforge_shared SHARED)
add_library(isoforge_static STATIC)
add_library(isoforge::isoforge ALIAS isoforge_shared)
add_library(isoforge::static ALIAS isoforge_static)
set_target_properties(isoforge_shared PROPERTIES
  EXPORT_NAME isoforge VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(isoforge_static PROPERTIES EXPORT_NAME static)
target_link_options(isoforge_shared PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:--as-needed)
foreach(library IN ITEMS isoforge_shared isoforge_static)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME isoforge)
  target_include_directories(${library} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  if(OpenMP_CXX_FOUND)
    target_link_libraries(${library} PRIVATE $<BUILD_INTERFACE:OpenMP::OpenMP_CXX>)
  endif()
endforeach()
target_link_libraries(isoforge_internals INTERFACE isoforge_static)
include(install.cmake)

# isoforge_add_layer(NAME SOURCES…)
# Compiles the sources as the object library isoforge_NAME, and puts them into both libraries.
function(isoforge_add_layer name)
  add_library(isoforge_${name} OBJECT ${ARGN})
  set_target_properties(isoforge_${name} PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  if(CMAKE_BUILD_TYPE STREQUAL Release) # one large unit would change what the compiler inlines in hot code
    set_target_properties(isoforge_${name} PROPERTIES UNITY_BUILD OFF)
  endif()
  target_link_libraries(isoforge_${name} PRIVATE isoforge_options)
  target_sources(isoforge_shared PRIVATE $<TARGET_OBJECTS:isoforge_${name}>)
  target_sources(isoforge_static PRIVATE $<TARGET_OBJECTS:isoforge_${name}>)
endfunction()

foreach(layer IN ITEMS integer parallel strategy schedule field text batch circuit poly curve pairing isogeny chain surface push builder bulk protocols)
  add_subdirectory(${layer})
endforeach()
