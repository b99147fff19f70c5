# tests/command/saved/make saved these with the release that names the file.
releases <- sapply(c("0.1.0", "0.2.0"), simplify = FALSE, function(release) {
  readRDS(test_path("saved", paste0(release, ".rds")))
})
networks <- Filter(function(result) !is.null(result[["edges"]]), do.call(c, releases))

test_that("results of earlier releases print", {
  for (release in names(releases)) {
    for (result in releases[[release]]) {
      start <- substr(result$summary$findings[1], 1, 20)
      expect_identical(result$summary$version, release)
      expect_output(print(result), start, fixed = TRUE)
      expect_output(print(summary(result)), start, fixed = TRUE)
    }
    fit <- releases[[release]]$network
    expect_output(print(fit), sprintf("%.2f", fit$edges$pcor[1]), fixed = TRUE)
    expect_identical(coef(fit), fit[[if (release == "0.1.0") "pcor" else "network"]])
  }
})

test_that("results of earlier releases plot", {
  pdf(NULL)
  on.exit(dev.off())
  dev.control("enable")
  for (result in networks) {
    for (type in c("network", "matrix")) {
      plot(result, type)
      drawn <- lapply(recordPlot()[[1]], function(call) Filter(is.character, as.list(call[[2]])))
      expect_true(all(result$nodes$name %in% unlist(drawn)))
    }
  }
})

test_that("results of earlier releases write, with their own methods", {
  for (result in networks) {
    folder <- write_result(result, tempfile())
    expect_equal(read.csv(file.path(folder, "edges.csv"))$pcor, result$edges$pcor)
    expect_true(file.exists(file.path(folder, "network.graphml")))
    expect_identical(file.exists(file.path(folder, "report.html")),
                     !result$summary$command %in% c("solve", "simulate"))
    methods <- paste(readLines(file.path(folder, "methods.md")), collapse = " ")
    expect_match(methods, paste("Precisio", result$summary$version), fixed = TRUE)
    expect_false(grepl("misfit|\\bnan\\b", methods))
  }
  for (saved in releases) {
    folder <- write_result(saved$sample, tempfile())
    expect_equal(as.matrix(read.csv(file.path(folder, "posterior-pcor.csv"), row.names = 1)),
                 saved$sample$posterior_pcor)
  }
})

test_that("predict gives what 0.2.0 gave", {
  saved <- releases[["0.2.0"]]
  expect_equal(predict(saved$hidden, saved$predict$imputed)$scores, saved$predict$scores)
})
