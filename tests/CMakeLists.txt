# Each FOLDER/test_NAME.c is one cmocka program, named FOLDER_NAME.
precisio_find(test_libraries cmocka cmocka.h)
precisio_find(test_libraries jansson jansson.h) # which checks the JSON that we write
file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support})
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC precisio_static ${test_libraries})
target_compile_definitions(test_support PUBLIC TEST_BUILD_DIR="${CMAKE_CURRENT_BINARY_DIR}"
                           TEST_SOURCE_DIR="${CMAKE_CURRENT_SOURCE_DIR}")

# A test with "thread" in its name is labelled `threaded`, and CI runs it under ThreadSanitizer too.
add_custom_target(threaded_tests)
file(GLOB tests RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS */test_*.c)
file(GLOB extras RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS */tests.cmake)

# These need Linux's tools, as does any with "linux" in its name. Apple's linker cannot wrap a call.
if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
  list(FILTER tests EXCLUDE REGEX "^(memory|peers)/|linux")
  list(FILTER extras EXCLUDE REGEX "^(memory|command)/")
endif()
if(NOT PRECISIO_BINARY_FILES)
  list(REMOVE_ITEM tests read/test_binary.c)
endif()
if(APPLE)
  list(REMOVE_ITEM tests write/test_folder.c)
endif()

foreach(source ${tests})
  string(REGEX REPLACE "(.*)/test_(.*)\\.c" "\\1_\\2" name ${source})
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE test_support)
  add_test(NAME ${name} COMMAND ${name})
  if(name MATCHES "thread")
    set_property(TEST ${name} APPEND PROPERTY LABELS threaded)
    add_dependencies(threaded_tests ${name})
  endif()
endforeach()

# A folder whose tests need more than that says so in its own tests.cmake.
foreach(extra ${extras})
  include(${extra})
endforeach()

set(PRECISIO_TEST_TIMEOUT 600 CACHE STRING "Seconds after which a test counts as hung")
get_directory_property(all_tests TESTS)
set_tests_properties(${all_tests} PROPERTIES TIMEOUT ${PRECISIO_TEST_TIMEOUT})
