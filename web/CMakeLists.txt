# The library and the command's reading of arguments, as a WebAssembly module. web/build runs this.
cmake_minimum_required(VERSION 3.18)
project(precisio_web LANGUAGES C CXX)
get_filename_component(root .. ABSOLUTE)

# Above -O1 the link would run wasm-opt, with flags that the version beside Emscripten lacks.
add_link_options(-O1 -sSTACK_SIZE=8MB)

# Eigen's vector code is in SSE's terms, which Emscripten translates.
add_library(web_blas STATIC core/blas.cpp)
target_compile_features(web_blas PRIVATE cxx_std_17)
target_compile_options(web_blas PRIVATE -msse4.2 -ffp-contract=fast -fno-exceptions -Wall -Wextra)
target_include_directories(web_blas PRIVATE ${root}/src)
target_include_directories(web_blas SYSTEM PRIVATE ${EIGEN_DIR})

list(PREPEND CMAKE_MODULE_PATH ${CMAKE_CURRENT_SOURCE_DIR}/cmake)
add_subdirectory(${root} library EXCLUDE_FROM_ALL)
set_target_properties(precisio_shared PROPERTIES OUTPUT_NAME unused) # it would be static here too

# From an archive the linker takes only what is called.
get_target_property(cli_sources precisio SOURCES)
get_target_property(cli_libraries precisio LINK_LIBRARIES)
add_library(web_cli STATIC ${cli_sources})
target_compile_definitions(web_cli PUBLIC _GNU_SOURCE)
target_include_directories(web_cli SYSTEM PUBLIC ${SYSROOT}/include)
target_link_libraries(web_cli PUBLIC ${cli_libraries})

file(GLOB sources CONFIGURE_DEPENDS core/*.c)
add_executable(module ${sources})
target_link_libraries(module PRIVATE web_cli web_blas -lworkerfs.js)
target_link_options(module PRIVATE --profiling-funcs --no-entry -sMODULARIZE -sENVIRONMENT=worker
    -sDYNAMIC_EXECUTION=0 -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=2GB
    -sEXPORTED_FUNCTIONS=_malloc,_free,_web_command,_web_options,_web_job
    -sEXPORTED_RUNTIME_METHODS=FS,HEAPU8 --js-library=${PROJECT_SOURCE_DIR}/core/imports.js
    LINKER:--wrap=prc_chains_run,--wrap=prc_processor_count,--wrap=prc_memory_allowance)

add_executable(test_blas EXCLUDE_FROM_ALL test/blas.c)
target_include_directories(test_blas PRIVATE ${root}/src)
target_link_libraries(test_blas PRIVATE web_blas)
