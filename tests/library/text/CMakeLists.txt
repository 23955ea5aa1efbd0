isoforge_add_test(text SOURCES text.cpp LIBRARIES isoforge_number)
