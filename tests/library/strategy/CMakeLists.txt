isoforge_add_test(strategy
  SOURCES model.cpp published.cpp planners.cpp research.cpp
  LIBRARIES isoforge_research)
isoforge_add_test(strategy-command SOURCES command.cpp LIBRARIES isoforge_research)
add_dependencies(test-strategy-command isoforge_program)
