# The library's own allocations, but not those of libc or cmocka, go through the test.
target_sources(memory_failures PRIVATE memory/faults.c)
foreach(call malloc calloc realloc free)
  target_link_options(memory_failures PRIVATE -Wl,--wrap=${call})
endforeach()
