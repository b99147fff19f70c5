contents <- function(folder) {
  sapply(list.files(folder), function(name) unname(tools::md5sum(file.path(folder, name))))
}

test_that("a saved result writes the same files", {
  saved <- tempfile()
  saveRDS(comparison, saved)
  folder <- write_result(comparison, tempfile())
  expect_identical(contents(write_result(readRDS(saved), tempfile())), contents(folder))
  written <- as.matrix(read.csv(file.path(folder, "pcor-2.csv"))[-1])
  expect_equal(written, comparison$pcor$control, ignore_attr = TRUE)
  expect_identical(readLines(write_report(comparison), warn = FALSE),
                   readLines(file.path(folder, "report.html"), warn = FALSE))
})

test_that("a list of one note is plain in R and a list in the file", {
  one <- network(chain, seed = 1, threads = 1)
  expect_length(one$summary$notes, 1)
  expect_null(attributes(one$summary$notes))
  json <- readLines(file.path(write_result(one, tempfile()), "summary.json"))
  expect_match(json, "\"notes\": [", fixed = TRUE, all = FALSE)
})

test_that("a folder that cannot be written is an error", {
  writeLines("mine", file <- tempfile())
  expect_error(write_result(fit, file), class = "precisio_error")
  expect_identical(readLines(file), "mine")
})

test_that("methods show and extract the fields", {
  expect_identical(fit$summary$version, as.character(packageVersion("precisio")))
  expect_output(print(fit), substr(fit$summary$findings[1], 1, 30), fixed = TRUE)
  expect_output(print(summary(comparison, rows = 2)), "most connected.*strength.*rhat")
  expect_identical(coef(fit), fit$network)
  expect_identical(coef(comparison, "precision", "control"), comparison$precision[[2]])
  expect_identical(as.data.frame(fit), fit$edges)
  expect_error(coef(comparison, group = "placebo"), "case, control")
  expect_error(as.data.frame(fit, what = "differences"), "no `differences`")
})

test_that("a result with no square matrices gives sparse ones", {
  skip_if_not_installed("Matrix")
  expect_s4_class(coef(as_wide(fit)), "sparseMatrix")
  expect_equal(as.matrix(coef(as_wide(fit))), fit$network)
  expect_equal(lapply(coef(as_wide(comparison)), as.matrix), comparison$network)
  expect_equal(as.matrix(coef(as_wide(comparison), group = "case")), comparison$network$case)
})

test_that("plots draw each edge and restore the layout", {
  pdf(NULL)
  on.exit(dev.off())
  dev.control("enable")
  before <- par("mfrow", "mar", "pty")
  simulated <- simulate_data(model = "circle", p = 7, n = 5, seed = 1)
  plot(simulated)
  calls <- lapply(recordPlot()[[1]], `[[`, 2)
  is_line <- function(call) identical(call[[1]]$name, "C_plotXY") && call[[3]] == "l"
  expect_length(Filter(is_line, calls), 7)
  for (type in c("network", "matrix")) {
    plot(simulate_data(model = "noise", p = 3, n = 5, seed = 1), type)
    plot(simulate_data(p = 5, n = 5, groups = 3, seed = 1), type)
  }
  expect_equal(par("mfrow", "mar", "pty"), before)
})

test_that("igraph gets the nodes and signed edges", {
  skip_if_not_installed("igraph")
  graph <- igraph::as.igraph(fit)
  expect_equal(igraph::as_adjacency_matrix(graph, attr = "pcor", sparse = FALSE),
               fit$network - diag(ncol(chain)))
  expect_equal(igraph::ecount(igraph::as.igraph(comparison, group = "case")),
               sum(comparison$edges$group == "case"))
})

test_that("posterior gets the draws by chain, and gives them back", {
  skip_if_not_installed("posterior")
  draws <- posterior::as_draws_array(fit)
  expect_equal(posterior::nchains(draws), dim(fit$draws)[1])
  expect_equal(as.vector(draws[, 2, "precision[=d,e]"]), fit$draws[2, , 3, 4])
  expect_identical(network(posterior::as_draws(fit), seed = 1, threads = 1)$edges,
                   network(fit$draws, seed = 1, threads = 1)$edges)
  expect_error(posterior::as_draws(comparison), "save_draws")
})

test_that("qgraph takes the partial correlations as they are", {
  skip_if_not_installed("qgraph")
  drawn <- qgraph::qgraph(coef(fit), labels = FALSE, DoNotPlot = TRUE)
  expect_equal(sort(drawn$Edgelist$weight), sort(fit$edges$pcor))
})

test_that("confint, nobs and citation answer", {
  bounds <- confint(fit)
  expect_equal(bounds, as.matrix(fit$edges[c("lower", "upper")]), ignore_attr = TRUE)
  expect_identical(colnames(bounds), c("2.5 %", "97.5 %"))
  expect_identical(rownames(confint(fit, "e ~~ f g")), "e ~~ f g")
  expect_error(confint(fit, "e ~~ e"), "no edge called")
  expect_error(confint(fit, level = 95), "between 0 and 1")
  # Fisher's z, since these edges are far from zero.
  z <- outer(atanh(fit$edges$pcor), qnorm(c(0.1, 0.9)) / sqrt(400 - 7), "+")
  expect_lt(max(abs(confint(fit, level = 0.8) - tanh(z))), 0.02)
  both <- confint(comparison, level = 0.8)
  expect_true(all(both[, 1] < comparison$edges$pcor & comparison$edges$pcor < both[, 2]))
  expect_identical(confint(comparison, "e ~~ f g", 0.8, "control")[1, ],
                   both["control: e ~~ f g", ])
  expect_identical(nobs(comparison), 400L)
  expect_no_warning(cited <- citation("precisio"))
  expect_match(format(cited, "text"), fit$summary$version, fixed = TRUE)
})

test_that("the arguments that the verbs show are the core's options", {
  for (verb in c("analyze", "inspect", "network", "blocks", "compare", "sample_posterior",
                 "solve_precision", "simulate_data", "plan")) {
    shown <- setdiff(names(formals(getExportedValue("precisio", verb)))[-1], "...")
    expect_gt(length(shown), 2)
    expect_identical(setdiff(shown, list_options(verb)$name), character())
    expect_no_match(list_options(verb)$help, "--")
  }
})

test_that("messages name arguments, and their advice runs", {
  coded <- chain
  coded$e[1:9] <- -999999
  coded$sex <- rep(0:1, 200)
  read <- inspect(coded)
  expect_match(read$summary$notes, "`keep` overrides", all = FALSE)
  expect_no_match(c(unlist(read$summary), read$doubts$message, capture.output(read)), "--[a-z]")
  refusal <- tryCatch(network(coded), precisio_input_error = conditionMessage)
  advice <- sub("^[^`]*`([^`]*)`.*", "\\1", refusal)
  expect_identical(nrow(eval(str2lang(sprintf("inspect(coded, %s)", advice)))$doubts), 0L)
})
