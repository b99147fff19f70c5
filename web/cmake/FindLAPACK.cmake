# In a browser, LAPACK is web/core/blas.cpp, which the module links itself.
add_library(LAPACK::LAPACK INTERFACE IMPORTED GLOBAL)
