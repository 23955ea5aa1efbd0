isoforge_add_test(cheapest SOURCES commands.cpp shells.cpp LIBRARIES isoforge_cheapest campaign_runs)
