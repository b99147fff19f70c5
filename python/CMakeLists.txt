# The extension module with the core linked in. pip runs this: see ../pyproject.toml.
cmake_minimum_required(VERSION 3.18)
project(precisio_python LANGUAGES C)

set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
include(../cmake/core.cmake)
find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)

# pandas reads the tables, so the core's readers and their libraries are left out.
get_filename_component(root .. ABSOLUTE)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${root} ${root}/src/*.c ${root}/io/*.c)
list(FILTER sources EXCLUDE REGEX "^io/read")
list(TRANSFORM sources PREPEND ${root}/)
add_library(core OBJECT ${sources})
target_include_directories(core PUBLIC ${root}/include PRIVATE ${root}/src ${root})
target_link_libraries(core PUBLIC ${core_libraries})

Python_add_library(_core MODULE WITH_SOABI src/host.c src/module.c src/nodes.c)
if(SKBUILD_SABI_COMPONENT) # CMake's own USE_SABI takes version 3.26
  target_compile_definitions(_core PRIVATE Py_LIMITED_API=0x030A0000)
  set_target_properties(_core PROPERTIES SUFFIX .abi3.so)
endif()
target_link_libraries(_core PRIVATE core)
target_compile_options(_core PRIVATE -Wno-pedantic) # Python's slots hold functions as void *
if(MINGW)
  target_compile_definitions(_core PRIVATE MS_WIN64=) # Python's headers define it only for MSVC
endif()
install(TARGETS _core DESTINATION precisio)
