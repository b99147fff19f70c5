# The weighted lasso and the fit under a pattern beside glassoFast, both with their default
# tolerances. Errors are against Precisio at a tolerance of 1e-10, so the peer's error also shows
# that the two agree.
# Usage: OPENBLAS_NUM_THREADS=1 Rscript bench/solver.R [P...], by default 174, 400 and 1000.
source("bench/common.R")

arguments <- commandArgs(trailingOnly = TRUE)
sizes <- if (length(arguments) > 0) as.integer(arguments) else c(174, 400, 1000)

# Two sparse networks, a chain of strong correlations, and one factor behind all variables.
inputs <- list(
  random = list("random"), ar2 = list("ar2"), `ar1, 0.9` = list("ar1", strength = 0.9),
  factor = list("factor")
)

# Weights that fall with the size of a ridge estimate, or the pattern of its 3 p largest entries.
make_weights <- function(covariance, job) {
  p <- nrow(covariance)
  size <- abs(cov2cor(solve(covariance + 0.2 * diag(p))))
  size <- (size + t(size)) / 2
  cutoff <- sort(size[upper.tri(size)], decreasing = TRUE)[[3 * p]]
  weights <- if (job == "pattern") ifelse(size >= cutoff, 0, Inf) else 0.15 * sqrt(cutoff / size)
  diag(weights) <- 0
  weights
}

measure <- function(job, input, p) {
  rows <- do.call(simulate_table, c(inputs[[input]], p = p, n = round(0.3 * p)))$data
  covariance <- 0.95 * cor(rows) + 0.05 * diag(p)
  weights <- make_weights(covariance, job)
  paths <- c(write_input(covariance), write_input(weights))
  on.exit(unlink(paths))
  exact <- run_precisio("solve", paths[[1]], lambda = paths[[2]], tolerance = 1e-10)
  ours <- quickest_solve(paths[[1]], lambda = paths[[2]])
  finite <- pmin(weights, 1e6)
  peer <- timed(glassoFast::glassoFast(covariance, finite)$wi, repeats = if (p < 500) 3 else 1)
  data.frame(
    p, input, job, edges = ours$summary$edges,
    precisio_ms = 1000 * ours$summary$seconds$solving, glassofast_ms = 1000 * peer$seconds,
    ratio = peer$seconds / ours$summary$seconds$solving,
    precisio_error = relative_error(ours$precision, exact$precision),
    glassofast_error = relative_error(peer$value, exact$precision)
  )
}

cases <- expand.grid(
  job = c("lasso", "pattern"), input = names(inputs), p = sizes, stringsAsFactors = FALSE
)
print_markdown(do.call(rbind, Map(measure, cases$job, cases$input, cases$p)))
