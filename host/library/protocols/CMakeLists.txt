# libisoforge-protocols, shared and static. One folder a protocol, each written on the public interface.
find_package(OpenSSL QUIET COMPONENTS Crypto) # for SIKE's SHAKE256
if(NOT OpenSSL_FOUND)
  if(ISOFORGE_PROGRAMS)
    message(FATAL_ERROR "The programs need OpenSSL's libcrypto (Debian: libssl-dev)")
  endif()
  message(STATUS "Without OpenSSL's libcrypto, libisoforge-protocols is left out")
  return()
endif()
set(dependencies OpenSSL::Crypto)
if(OpenMP_CXX_FOUND)
  list(APPEND dependencies OpenMP::OpenMP_CXX)
endif()

file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
add_library(isoforge_protocols OBJECT ${sources})
set_target_properties(isoforge_protocols PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_link_libraries(isoforge_protocols PRIVATE isoforge_options OpenSSL::Crypto)
# UBSan's check of dynamic types would need the field's type_info, which libisoforge does not export.
foreach(target IN ITEMS isoforge_protocols isoforge_builder)
  target_compile_options(${target} PRIVATE -fno-sanitize=vptr)
endforeach()

foreach(kind IN ITEMS shared static)
  string(TOUPPER ${kind} type)
  add_library(isoforge_protocols_${kind} ${type} $<TARGET_OBJECTS:isoforge_protocols>)
  set_target_properties(isoforge_protocols_${kind} PROPERTIES OUTPUT_NAME isoforge-protocols)
  target_link_libraries(isoforge_protocols_${kind} PUBLIC isoforge_${kind} PRIVATE "$<BUILD_INTERFACE:${dependencies}>")
endforeach()
target_sources(isoforge_protocols_shared PRIVATE $<TARGET_OBJECTS:isoforge_parallel> $<TARGET_OBJECTS:isoforge_builder>)
target_link_libraries(isoforge_protocols_static INTERFACE $<INSTALL_INTERFACE:crypto>)
add_library(isoforge::protocols ALIAS isoforge_protocols_shared)
add_library(isoforge::protocols_static ALIAS isoforge_protocols_static)
set(exports ${PROJECT_SOURCE_DIR}/host/library/exports.map)
set_target_properties(isoforge_protocols_shared PROPERTIES
  EXPORT_NAME protocols VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
  INSTALL_RPATH $ORIGIN LINK_DEPENDS ${exports})
set_target_properties(isoforge_protocols_static PROPERTIES EXPORT_NAME protocols_static)
target_link_options(isoforge_protocols_shared PRIVATE LINKER:--version-script=${exports} LINKER:--no-undefined)
target_link_libraries(isoforge_internals INTERFACE isoforge_protocols_static)

install(TARGETS isoforge_protocols_shared isoforge_protocols_static EXPORT isoforge
  LIBRARY COMPONENT libraries NAMELINK_COMPONENT development
  ARCHIVE COMPONENT development)
configure_file(isoforge-protocols.pc.in isoforge-protocols.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/isoforge-protocols.pc
  DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig COMPONENT development)
