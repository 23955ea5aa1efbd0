isoforge_add_test(number SOURCES compound.cpp condition.cpp expression.cpp factors.cpp presets.cpp)
