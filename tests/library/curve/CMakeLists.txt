isoforge_add_test(curve SOURCES curve.cpp LIBRARIES isoforge_static)
