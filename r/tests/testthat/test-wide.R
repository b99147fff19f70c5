expect_wide <- function(result, rows, group = NULL) {
  result <- unserialize(serialize(result, NULL))
  testthat::expect_true(result$summary$wide)
  testthat::expect_false(any(c("precision", "pcor", "model") %in% names(result)))
  testthat::expect_output(print(result), "`exact = TRUE`")
  testthat::expect_output(print(summary(result)), "The most connected variables")
  network <- stats::coef(result, group = group)
  testthat::expect_s4_class(network, "sparseMatrix")
  testthat::expect_identical(if (is.null(group)) result$network else result$network[[group]],
                             network)
  testthat::expect_equal(stats::median(network[cbind(1:609, 2:610)]), 0.4, tolerance = 0.1)
  grDevices::pdf(NULL)
  on.exit(grDevices::dev.off())
  testthat::expect_message(plot(result), "strongest of the 610")
  folder <- precisio::write_result(result, tempfile())
  testthat::expect_true(file.exists(file.path(folder, "report.html")))
  testthat::expect_error(stats::predict(result, rows), "`exact = TRUE`")
}

test_that("a wide table gives a sparse network, whose blocks are its connected parts", {
  rows <- simulate_data(model = "chain", p = 610, n = 150, seed = 1)$data
  found <- analyze(rows, seed = 1, threads = 2)
  expect_wide(found, rows)
  expect_equal(found$summary$blocks, igraph::count_components(igraph::as.igraph(found)))
})

test_that("wide groups are compared", {
  rows <- simulate_data(model = "chain", p = 610, n = 150, groups = 2, seed = 1)$data
  expect_wide(precisio::compare(rows, "group", shuffles = 9, seed = 1, threads = 2), rows, "g1")
})
