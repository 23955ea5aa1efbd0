isoforge_add_test(number SOURCES expression.cpp presets.cpp)
