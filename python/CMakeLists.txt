# The extension module with the core linked in. pip runs this: see ../pyproject.toml.
cmake_minimum_required(VERSION 3.18)
project(precisio_python LANGUAGES C)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -ffp-contract=fast -fno-math-errno)

find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(Threads REQUIRED)
find_package(LAPACK REQUIRED)
find_library(GSL_LIBRARY gsl REQUIRED)
find_library(JANSSON_LIBRARY jansson REQUIRED)
find_path(GSL_INCLUDE_DIR gsl/gsl_rng.h REQUIRED)
find_path(JANSSON_INCLUDE_DIR jansson.h REQUIRED)

# pandas reads the tables, so the core's readers and their libraries are left out.
get_filename_component(root .. ABSOLUTE)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${root} ${root}/src/*.c ${root}/io/*.c)
list(FILTER sources EXCLUDE REGEX "^io/read")
list(TRANSFORM sources PREPEND ${root}/)
add_library(core OBJECT ${sources})
target_include_directories(core PUBLIC ${root}/include PRIVATE ${root}/src ${root}
                           ${GSL_INCLUDE_DIR} ${JANSSON_INCLUDE_DIR})
target_link_libraries(core PUBLIC LAPACK::LAPACK ${GSL_LIBRARY} ${JANSSON_LIBRARY}
                      Threads::Threads ${CMAKE_DL_LIBS} m)

file(GLOB page_assets CONFIGURE_DEPENDS ${root}/io/report/page/*.css ${root}/io/report/bundle/*)
set_source_files_properties(${root}/io/report/assets.c PROPERTIES OBJECT_DEPENDS "${page_assets}"
                            COMPILE_DEFINITIONS PRC_REPORT_DIR="${root}/io/report")

Python_add_library(_core MODULE WITH_SOABI src/host.c src/module.c src/nodes.c)
target_link_libraries(_core PRIVATE core)
install(TARGETS _core DESTINATION precisio)
