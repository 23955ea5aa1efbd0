isoforge_add_test(number SOURCES compound.cpp expression.cpp factors.cpp presets.cpp)
