# No other test reaches the threads that screen and compare a wide table.
set_property(TEST sampler_wide APPEND PROPERTY LABELS threaded)
add_dependencies(threaded_tests sampler_wide)
