test_that("names are kept and the chain is found", {
  expect_identical(fit$nodes$name, names(chain))
  expect_identical(dimnames(fit$pcor), list(names(chain), names(chain)))
  expect_equal(unname(fit$precision != 0), abs(outer(1:6, 1:6, "-")) <= 1)
  expect_type(fit$nodes$degree, "integer")
})

test_that("solving without a penalty inverts any covariance matrix", {
  set.seed(2)
  for (p in 2:12) {
    covariance <- cov(matrix(rnorm(40 * p), 40, dimnames = list(NULL, sample(letters, p))))
    expect_equal(solve_precision(covariance, tolerance = 1e-10)$precision, solve(covariance),
                 tolerance = 1e-6)
  }
})

test_that("solve takes lists and matrix options", {
  covariance <- toeplitz(c(1, 0.5, 0.25))
  both <- solve_precision(list(a = covariance, b = 2 * covariance), tolerance = 1e-10)
  expect_equal(unname(both$precision$b), solve(2 * covariance), tolerance = 1e-6)
  expect_equal(unname(solve_precision(covariance, lambda = matrix(1L, 3, 3))$precision), diag(3))
  expect_equal(unname(solve_precision(covariance, pattern = diag(3) == 1)$precision), diag(3))
})

test_that("matrices, integers and missing values give the data frame's result", {
  whole <- round(chain * 100)
  whole[cbind(1:12, 1:6)] <- NA
  expected <- quick_mean(whole)
  expect_identical(quick_mean(as.matrix(whole)), expected)
  whole[] <- lapply(whole, as.integer)
  expect_identical(quick_mean(whole), expected)
  expect_identical(quick_mean(as.matrix(whole)), expected)
})

test_that("labels of any class are left out", {
  labelled <- cbind(chain, day = as.Date("2020-01-01") + 1:400, treated = c(TRUE, FALSE),
                    x = factor((1:400)^2 %% 7))
  expect_identical(quick_mean(labelled), quick_mean(chain))
})

test_that("an ordered factor is a score, and a plain one is adjusted for by level", {
  x <- (1:400)^2 %% 7
  expect_identical(quick_mean(cbind(chain, x = ordered(x))), quick_mean(cbind(chain, x)))
  expect_identical(quick_mean(cbind(chain, x = factor(x)), adjust = "x"),
                   quick_mean(cbind(chain, x = letters[x + 1]), adjust = "x"))
})

test_that("ordered words keep their order and their names", {
  x <- (1:400)^2 %% 3 + 1:400 %% 2 + 1
  words <- ordered(x, labels = c("low", "medium", "high"))
  expect_identical(quick_mean(cbind(chain, x = words)), quick_mean(cbind(chain, x)))
  expect_identical(quick_mean(cbind(chain, x = words), where = "x=high"),
                   quick_mean(cbind(chain, x), where = "x=3"))
})

test_that("value labels name the groups, and a date format makes no variable", {
  rows <- chain
  rows$arm <- structure(rep(c(1, 2), 200), labels = c(drug = 1, placebo = 2),
                        class = "haven_labelled")
  rows$sex <- structure(rep(c("F", "F", "M", "M"), 100), labels = c(female = "F"),
                        class = "haven_labelled")
  rows$month <- structure(700 + (1:400)^2 %% 53, format.stata = "%tm")
  found <- network(rows, group = "arm", seed = 1)
  expect_identical(found$summary$groups, c("drug", "placebo"))
  expect_identical(unique(found$nodes$name), names(chain))
  expect_identical(network(rows, group = "sex", seed = 1)$summary$groups, c("female", "M"))
})

test_that("the user-missing codes of a labelled column are missing", {
  x <- (1:400)^2 %% 11
  labelled <- chain
  labelled$x <- structure(x, na_values = 9, na_range = c(0, 1),
                          class = c("haven_labelled_spss", "haven_labelled"))
  expect_identical(quick_mean(labelled),
                   quick_mean(cbind(chain, x = replace(x, x %in% c(0, 1, 9), NA))))
})

test_that("genes in the row names are noticed, and their labels joined", {
  genes <- t(chain)
  dimnames(genes) <- list(paste0("gene", seq_along(chain)), paste0("s", 1:400))
  expect_error(quick_mean(genes), "no_transpose")
  labels <- data.frame(arm = 400:1 %% 2, row.names = rev(colnames(genes)))
  expect_identical(unname(quick_mean(genes, samples = labels, where = "arm=1")),
                   unname(quick_mean(chain[1:400 %% 2 == 1, ])))
})

test_that("a transposed table has its names in the row names", {
  expect_identical(quick_mean(t(chain), transpose = TRUE), quick_mean(chain))
})

test_that("groups come by name or beside the data", {
  expected <- quick_mean(study, group = "arm")
  expect_named(expected, c("case", "control"))
  expect_identical(quick_mean(study, group = study$arm), expected)
  expect_identical(quick_mean(as.matrix(study[1:6]), group = factor(study$arm)), expected)
  expect_error(quick_mean(chain, group = 1:3), "3 labels for 400 rows")
})

test_that("vectors and lists stand for texts", {
  kept <- c("b, c", "=d", "f g")
  expect_identical(quick_mean(study, keep = kept, where = list(arm = "case")),
                   quick_mean(study[1:200, kept]))
})

test_that("another sampler's draws go into network in any layout", {
  set.seed(3)
  last <- rWishart(1000, 400, solve(400 * cov(chain)))
  dimnames(last) <- list(names(chain), names(chain), NULL)
  first <- aperm(last, c(3, 1, 2))
  expected <- network(from_draws = unname(first), names = names(chain), seed = 1, threads = 1)
  expect_lt(max(abs(expected$pcor - fit$pcor)), 0.15)
  for (draws in list(first, last, asplit(last, 3), lapply(1:1000, function(k) last[, , k]))) {
    expect_identical(network(draws, seed = 1, threads = 1)$edges, expected$edges)
  }
  skip_if_not_installed("posterior")
  stan <- posterior::as_draws_df(posterior::draws_rvars(omega = posterior::rvar(unname(first)),
                                                        lp = posterior::rvar(1:1000)))
  expect_identical(network(stan, names = names(chain), seed = 1, threads = 1)$edges, expected$edges)
})

test_that("bad input is a classed error that names the cause", {
  refused <- function(code, cause) expect_error(code, cause, class = "precisio_input_error")
  refused(network("wine.csv"), "data frame or a matrix")
  refused(network(cbind(chain, z = 1i)), "`z` must be")
  refused(network(data.frame()), ".")
  refused(network(chain, future_n = 0), "`future_n` must be at least 1, not 0")
  refused(network(cor(chain)), "`covariance = TRUE` `n = N`")
  refused(network(chain, chain = 2), "`chain` is not an option")
  refused(network(chain, 2), "needs a name")
  refused(solve_precision(iris), "matrix of numbers")
  refused(network(list(diag(2), diag(3))), "of one size")
})

test_that("the listed defaults are those that a run uses", {
  listed <- list_options("network")
  expect_equal(as.numeric(listed$default[listed$name == "chains"]), fit$summary$settings$chains)
  expect_true("tolerance" %in% list_options("solve_precision")$name)
})

test_that("nothing in base R is masked", {
  base <- c("base", "stats", "utils", "graphics", "grDevices", "methods")
  taken <- unlist(lapply(base, getNamespaceExports))
  expect_length(intersect(getNamespaceExports("precisio"), taken), 0)
})

test_that("a description is edited and taken back", {
  columns <- inspect(iris)$columns
  expect_identical(columns$role, c(rep("variable", 4), "label"))
  columns$role[5] <- "covariate"
  expect_identical(network(iris, columns = columns, seed = 1, threads = 1)$edges,
                   network(iris, adjust = "Species", seed = 1, threads = 1)$edges)
  coded <- transform(iris, Petal.Width = replace(Petal.Width, 1:5, -99))
  expect_identical(inspect(coded)$doubts$value[1], "-99")
})
