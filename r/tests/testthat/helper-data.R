# A chain of six variables on scales far apart, with awkward names.
chain <- local({
  set.seed(1)
  rows <- matrix(rnorm(400 * 6), 400)
  for (j in 2:6) rows[, j] <- rows[, j] + 0.7 * rows[, j - 1]
  colnames(rows) <- c("\u03b1-alanine", "b, c", "=d", "e", "f g", "<h>")
  as.data.frame(sweep(rows, 2, 10^(0:5), "*"))
})

# The chain's first edge changes sign in the cases.
study <- chain
study$arm <- rep(c("case", "control"), each = 200)
study[1:200, 1] <- -study[1:200, 1]

fit <- network(chain, save_draws = TRUE, seed = 1, threads = 2)
delayedAssign("comparison", precisio::compare(study, "arm", seed = 1, threads = 2))

quick_mean <- function(data, ..., seed = 1) {
  precisio::sample_posterior(data, chains = 1, warmup = 10, draws = 20, seed = seed,
                             ...)$posterior_precision
}

endless <- function(...) {
  precisio::sample_posterior(datasets::swiss, warmup = 1e9, draws = 10, chains = 2, ...)
}

as_wide <- function(result) {
  result[c("network", "precision", "pcor")] <- NULL
  result$summary$wide <- TRUE
  result
}
