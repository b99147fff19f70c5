# tests/command/saved/make saved these with the release that names the file.
saved <- readRDS(test_path("saved", "0.1.0.rds"))

test_that("results of 0.1.0 print", {
  for (result in saved) {
    expect_identical(result$summary$version, "0.1.0")
    expect_output(print(result), substr(result$summary$findings[1], 1, 20), fixed = TRUE)
    expect_output(print(summary(result)), substr(result$summary$findings[1], 1, 20), fixed = TRUE)
  }
  expect_output(print(saved$network), sprintf("%.2f", saved$network$edges$pcor[1]), fixed = TRUE)
  expect_identical(coef(saved$network), saved$network$pcor)
})

test_that("results of 0.1.0 plot", {
  pdf(NULL)
  on.exit(dev.off())
  dev.control("enable")
  for (result in saved[names(saved) != "sample"]) {
    for (type in c("network", "matrix")) {
      plot(result, type)
      drawn <- lapply(recordPlot()[[1]], function(call) Filter(is.character, as.list(call[[2]])))
      expect_true(all(result$nodes$name %in% unlist(drawn)))
    }
  }
})

test_that("results of 0.1.0 write", {
  for (verb in setdiff(names(saved), "sample")) {
    folder <- write_result(saved[[verb]], tempfile())
    expect_equal(read.csv(file.path(folder, "edges.csv"))$pcor, saved[[verb]]$edges$pcor)
    expect_true(file.exists(file.path(folder, "network.graphml")))
    expect_identical(file.exists(file.path(folder, "report.html")),
                     !verb %in% c("solve", "simulate"))
  }
  folder <- write_result(saved$sample, tempfile())
  expect_equal(as.matrix(read.csv(file.path(folder, "posterior-pcor.csv"), row.names = 1)),
               saved$sample$posterior_pcor)
})
