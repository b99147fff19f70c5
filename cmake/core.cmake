# What the core needs on any system. The library and the Python package both build it with this.
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wvla -Wstrict-prototypes
                    -Wmissing-prototypes -ffp-contract=fast -fno-math-errno)
option(PRECISIO_WERROR "Treat warnings as errors" OFF)
if(PRECISIO_WERROR)
  add_compile_options(-Werror)
endif()
if(MINGW)
  add_link_options(-static) # so that the compiler's own libraries need not travel along
  if(CMAKE_C_COMPILER_ID STREQUAL GNU)
    # GCC does not align the stack for AVX on Windows.
    add_compile_options(-Wa,-muse-unaligned-vector-move)
  endif()
endif()

# Finds a library and its header, wherever they are, and appends the library to a list.
function(precisio_find list name header)
  string(TOUPPER ${name} prefix)
  find_library(${prefix}_LIBRARY ${name} REQUIRED)
  find_path(${prefix}_INCLUDE_DIR ${header} REQUIRED)
  include_directories(SYSTEM ${${prefix}_INCLUDE_DIR})
  set(${list} ${${list}} ${${prefix}_LIBRARY} PARENT_SCOPE)
endfunction()

find_package(Threads REQUIRED)
find_package(LAPACK REQUIRED)

# GSL leaves the choice of a CBLAS to its user. Its own is slow, so LAPACK's comes first.
set(core_libraries LAPACK::LAPACK)
precisio_find(core_libraries gsl gsl/gsl_rng.h)
precisio_find(core_libraries gslcblas gsl/gsl_cblas.h)
precisio_find(core_libraries utf8proc utf8proc.h)
list(APPEND core_libraries Threads::Threads ${CMAKE_DL_LIBS} m)

# The assembler embeds the report's assets, so the compiler cannot list them as dependencies.
get_filename_component(report ${CMAKE_CURRENT_LIST_DIR}/../io/report ABSOLUTE)
file(GLOB page_assets CONFIGURE_DEPENDS ${report}/page/*.css ${report}/bundle/*)
set_source_files_properties(${report}/assets.c PROPERTIES OBJECT_DEPENDS "${page_assets}"
                            COMPILE_DEFINITIONS PRC_REPORT_DIR="${report}")
