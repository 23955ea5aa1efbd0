isoforge_add_test(poly SOURCES poly.cpp LIBRARIES isoforge_static)
