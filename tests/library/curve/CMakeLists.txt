isoforge_add_test(curve SOURCES commands.cpp curve.cpp full_points.cpp images.cpp models.cpp pairings.cpp LIBRARIES isoforge_static)
add_dependencies(test-curve isoforge_program)
