# The manual page and docs/options.md are printed from the library's own list of options.
add_executable(precisio_manual cli/manual/main.c cli/topics.c)
target_link_libraries(precisio_manual PRIVATE precisio_static)

if(NOT CMAKE_CROSSCOMPILING)
  add_custom_command(OUTPUT precisio.1 options.md
                     COMMAND precisio_manual man > precisio.1
                     COMMAND precisio_manual markdown > options.md
                     DEPENDS precisio_manual)
  add_custom_target(manual ALL DEPENDS precisio.1 options.md)
endif()
