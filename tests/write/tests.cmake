# The folder's tests fail or kill a commit at each of its steps, and have locks fail.
if(TARGET write_folder)
  target_link_options(write_folder PRIVATE -Wl,--wrap=prc_file_move)
endif()

if(TARGET write_linux)
  target_link_options(write_linux PRIVATE -Wl,--wrap=prc_file_move,--wrap=flock,--wrap=nanosleep)

  # A locale with decimal commas, which few machines have ready.
  set(locales ${CMAKE_CURRENT_BINARY_DIR}/locales)
  add_custom_command(OUTPUT ${locales}/de_DE/LC_NUMERIC
                     COMMAND ${CMAKE_COMMAND} -E make_directory ${locales}
                     COMMAND localedef -i de_DE -f ISO-8859-1 ${locales}/de_DE)
  target_sources(write_linux PRIVATE ${locales}/de_DE/LC_NUMERIC)
endif()
