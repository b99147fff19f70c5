add_executable(precisio_capped ${cli_sources} command/capped.c)
target_link_libraries(precisio_capped PRIVATE precisio_static ${cli_libraries})
target_link_options(precisio_capped PRIVATE -Wl,--wrap=precisio_run)

if(CMAKE_CROSSCOMPILING)
  return() # the scripts start the command themselves, with no emulator
endif()
find_package(Python3 REQUIRED COMPONENTS Interpreter)
foreach(name usage safety saved links)
  add_test(NAME command_${name} COMMAND Python3::Interpreter -B -m unittest check_${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/command)
  set_tests_properties(command_${name} PROPERTIES
                       ENVIRONMENT "PRECISIO=$<TARGET_FILE:precisio>;PRECISIO_SANITIZE=${PRECISIO_SANITIZE}")
endforeach()
