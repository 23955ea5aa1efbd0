find_package(Threads REQUIRED)

add_library(isoforge_driver STATIC alarm.cpp cores.cpp coverage.cpp driver.cpp record_list.cpp worker_threads.cpp)
target_link_libraries(isoforge_driver PUBLIC Threads::Threads PRIVATE isoforge_options fmt::fmt OpenMP::OpenMP_CXX)
target_link_libraries(isoforge_internals INTERFACE isoforge_driver)
