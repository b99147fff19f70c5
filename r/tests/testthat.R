library(testthat)
library(precisio)

test_check("precisio")
