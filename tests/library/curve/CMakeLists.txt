isoforge_add_test(curve SOURCES curve.cpp full_points.cpp LIBRARIES isoforge_static)
