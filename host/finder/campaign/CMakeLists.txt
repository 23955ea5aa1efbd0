pkg_check_modules(STORAGE REQUIRED IMPORTED_TARGET GLOBAL sqlite3 zlib)

add_library(isoforge_campaign STATIC
  merge.cpp run_spec.cpp summary.cpp
  cluster/coordinator.cpp cluster/launcher.cpp cluster/worker_rank.cpp
  store/database.cpp store/directory.cpp store/record.cpp store/recorder.cpp)
target_link_libraries(isoforge_campaign
  PUBLIC isoforge_cheapest isoforge_hunt
  PRIVATE isoforge_options isoforge_plugin PkgConfig::STORAGE)
target_link_libraries(isoforge_internals INTERFACE isoforge_campaign)

# The plug-in calls the C interface alone.
find_package(MPI COMPONENTS C)
if(MPI_C_FOUND)
  isoforge_add_plugin(mpi SOURCES cluster/mpi.cpp LIBRARIES MPI::MPI_C)
  target_compile_definitions(isoforge_plugin_mpi PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
endif()
