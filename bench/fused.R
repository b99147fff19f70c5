# The fused solver beside JGL at p = 174, both with their default tolerances. Errors are against
# Precisio at a tolerance of 1e-10, so the peer's error also shows that the two agree.
# Usage: OPENBLAS_NUM_THREADS=1 Rscript bench/fused.R
source("bench/common.R")
source("bench/jgl.R")

measure <- function(model, groups, lasso) {
  data <- simulate_table(model, p = 174, n = 49, groups = groups)$data
  rows <- lapply(unname(split(data[-ncol(data)], data$group)), scale)
  covariances <- lapply(rows, group_covariance)
  exact <- run_precisio("solve", covariances, lambda = lasso, fuse = lasso / 4, tolerance = 1e-10)
  ours <- quickest_solve(covariances, lambda = lasso, fuse = lasso / 4)
  peer <- timed(fused_peer(rows, lasso, lasso / 4))
  data.frame(
    model, groups, lambda = lasso, edges = ours$summary$pairs,
    precisio_ms = 1000 * ours$summary$seconds$solving, peer_ms = 1000 * peer$seconds,
    ratio = peer$seconds / ours$summary$seconds$solving,
    precisio_error = relative_error(ours$precision, exact$precision),
    peer_error = relative_error(peer$value, exact$precision)
  )
}

cases <- expand.grid(
  lasso = c(0.3, 0.12), groups = 2:3, model = c("random", "ar1", "factor"), stringsAsFactors = FALSE
)
cat("Peer:", fused_peer_name, "\n\n")
print_markdown(do.call(rbind, Map(measure, cases$model, cases$groups, cases$lasso)))
