strengths <- function(pcor) Matrix::colSums(abs(pcor)) - 1

test_that("a function's posterior agrees with the saved draws and with the tables", {
  saved <- apply(fit$draws, 1:2, function(k) -cov2cor(k)[2, 3])
  kept <- posterior_of(fit, function(pcor) pcor["=d", "b, c"])
  expect_length(kept, 400)
  expect_lt(abs(mean(kept) - mean(saved)), 0.2 * sd(saved))
  expect_equal(sd(kept) / sd(saved), 1, tolerance = 0.15)
  drawn <- posterior_of(fit, strengths)
  expected <- colMeans(drawn[, fit$more_central$variable] > drawn[, fit$more_central$other])
  expect_lt(max(abs(fit$more_central$strength - expected)), 0.08)
  expect_equal(posterior_of(as_wide(fit), strengths), drawn)
})

test_that("with groups a function gets all of their networks, or one", {
  both <- posterior_of(comparison, function(pcor) c(a = pcor$case[1, 2], b = pcor$control[1, 2]))
  expect_true(all(both[, "a"] < 0 & both[, "b"] > 0))
  expect_identical(posterior_of(comparison, `[`, group = "control", 1, 2), both[, "b"])
})

test_that("what has no answer is refused", {
  expect_error(posterior_of(fit, function(pcor) pcor[pcor != 0]), "same length")
  expect_error(posterior_of(comparison, sum, group = "placebo"), "case, control")
  expect_error(posterior_of(simulate_data(p = 3, n = 5), sum), "keeps no draws")
})

test_that("communities are a named vector, a list or a data frame", {
  labels <- setNames(rep(c("low", "high"), each = 3), names(chain))
  nodes <- function(given) network(chain, communities = given, seed = 1, threads = 2)$nodes
  first <- nodes(rev(labels))
  expect_identical(first$community, unname(labels))
  expect_identical(first$bridge_strength > 0.2, 1:6 %in% 3:4)
  expect_identical(nodes(split(names(labels), labels)), first)
  expect_identical(nodes(data.frame(scale = factor(labels), item = names(labels))), first)
  expect_identical(nodes(data.frame(scale = labels)), first)
  expect_error(nodes(unname(labels)), "with variables' names")
})
