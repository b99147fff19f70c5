# Defines precisio::precisio, the shared library, and precisio::static.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
find_dependency(LAPACK)
include(${CMAKE_CURRENT_LIST_DIR}/precisio-targets.cmake)
