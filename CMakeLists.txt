cmake_minimum_required(VERSION 3.18)
file(STRINGS include/precisio.h version_line REGEX "define PRECISIO_VERSION")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(precisio VERSION ${version} LANGUAGES C)

option(PRECISIO_TESTS "Build the tests, which need cmocka" OFF)
option(PRECISIO_WERROR "Treat warnings as errors" OFF)
set(PRECISIO_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wvla -Wstrict-prototypes
                    -Wmissing-prototypes -ffp-contract=fast -fno-math-errno)
if(PRECISIO_WERROR)
  add_compile_options(-Werror)
endif()
if(PRECISIO_SANITIZE)
  add_compile_options(-fsanitize=${PRECISIO_SANITIZE} -fno-sanitize-recover=all -g)
  add_link_options(-fsanitize=${PRECISIO_SANITIZE})
endif()

find_package(Threads REQUIRED)
find_package(LAPACK REQUIRED)
find_library(GSL_LIBRARY gsl REQUIRED)
find_library(JANSSON_LIBRARY jansson REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_library(POPT_LIBRARY popt REQUIRED)

# LAPACK comes before GSL, whose own slow CBLAS would otherwise shadow it.
set(dependencies LAPACK::LAPACK ${GSL_LIBRARY} ${JANSSON_LIBRARY} ${CSV_LIBRARY} Threads::Threads
                 ${CMAKE_DL_LIBS} m)
set(private_headers ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR})

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c io/*.c)
add_library(precisio_objects OBJECT ${sources})
target_include_directories(precisio_objects PRIVATE include ${private_headers})

# The assembler embeds the report's assets, so the compiler cannot list them as dependencies.
file(GLOB page_assets CONFIGURE_DEPENDS io/report/page/*.css io/report/bundle/*)
set_source_files_properties(io/report/assets.c PROPERTIES OBJECT_DEPENDS "${page_assets}"
                            COMPILE_DEFINITIONS PRC_REPORT_DIR="${PROJECT_SOURCE_DIR}/io/report")

add_library(precisio_static STATIC $<TARGET_OBJECTS:precisio_objects>)
add_library(precisio_shared SHARED $<TARGET_OBJECTS:precisio_objects>)
foreach(library precisio_static precisio_shared)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME precisio)
  target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
endforeach()
target_include_directories(precisio_static INTERFACE "$<BUILD_INTERFACE:${private_headers}>")
target_link_libraries(precisio_static PUBLIC ${dependencies})
target_link_libraries(precisio_shared PRIVATE ${dependencies})
set_target_properties(precisio_shared PROPERTIES VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(precisio ${cli_sources})
target_link_libraries(precisio PRIVATE precisio_static ${POPT_LIBRARY})

include(cmake/manual.cmake)
include(cmake/install.cmake)

if(PRECISIO_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

add_executable(limits EXCLUDE_FROM_ALL bench/limits.c)
target_link_libraries(limits PRIVATE precisio_static)
