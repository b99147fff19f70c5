# The graphical horseshoe on the hub design of Li, Craig and Bhadra (2019): p = 100, n = 50, raw
# data, a flat prior on the diagonal, and edges by 50% intervals.
# Rscript bench/horseshoe.R [data sets, default 20]
source("bench/common.R")

p <- 100
measure <- function(seed) {
  truth <- simulate_table("hub", p = p, n = 50, seed = seed)
  result <- run_precisio(
    "sample", truth$data, prior = "horseshoe", diagonal_rate = 0, transform = "none",
    no_center = TRUE, no_standardize = TRUE, warmup = 1000, draws = 3000, chains = 2
  )
  product <- result$posterior_precision %*% solve(truth$precision)
  found <- result$posterior_sign[upper.tri(product)] > 0.75
  real <- truth$precision[upper.tri(product)] != 0
  c(
    `Stein loss` = sum(diag(product)) - determinant(product)$modulus[[1]] - p,
    `Frobenius error` = norm(result$posterior_precision - truth$precision, "F"),
    `true positive rate` = mean(found[real]), `false positive rate` = mean(found[!real])
  )
}

figures <- sapply(seq_len(as.integer(c(commandArgs(TRUE), 20)[[1]])), measure)
print_markdown(data.frame(
  figure = rownames(figures), measured = rowMeans(figures),
  `standard error` = apply(figures, 1, sd) / sqrt(ncol(figures)),
  published = c(12.56, 3.96, 0.269, 0.0013), check.names = FALSE
))
