# How well and how fast `blocks` finds independent groups of variables, beside shock.
#
#     Rscript bench/blocks.R [SEEDS] [FIRST_SEED]
#
# The score is the adjusted Rand index; on noise it is the share of variables left alone, and on one
# chain the share of tables left whole. Where shock is not installed, a stand-in takes its place.
source("bench/common.R")

arguments <- as.integer(commandArgs(trailingOnly = TRUE))
seeds <- c(arguments[-1], 1)[[1]] - 1 + seq_len(c(arguments, 5)[[1]])

designs <- list(
  "The paper's example" = list("fiedler", p = 6, n = 250),
  "15 dense random blocks" = list("dense", blocks = 15, p = 100, n = 70),
  "6 chains of 10, correlation 0.5" = list("ar1", blocks = 6, p = 60, n = 100, strength = 0.5),
  "6 chains of 29, correlation 0.7" = list("ar1", blocks = 6, p = 174, n = 49),
  "5 blocks, equal correlation 0.25" = list("block", blocks = 5, p = 100, n = 60, strength = 0.25),
  "7 one-factor blocks, 4 singles" =
    list("factor", sizes = c(60, 40, 25, 20, 12, 8, 5), singles = 4, n = 49),
  "5 sparse signed blocks, 5 singles" =
    list("random", blocks = 5, singles = 5, p = 100, n = 200, degree = 4),
  "The paper's blocks at size 10" = list("fiedler", blocks = 6, p = 60, n = 200),
  "Noise" = list("noise", p = 100, n = 50),
  "One chain, correlation 0.5" = list("ar1", p = 60, n = 100, strength = 0.5),
  "One block of each kind, 10 singles" = list("mixed", singles = 10, p = 100, n = 100)
)

score <- function(found, truth) {
  if (anyDuplicated(truth)) adjusted_rand(found, truth) else mean(tabulate(found)[found] == 1)
}

# shock chooses among the partitions that thresholding the correlations gives (Devijver and Gallopin
# 2018). The stand-in takes the one closest to the truth, so no rule of shock's can beat its score.
# Its time says nothing about shock's.
best_threshold <- function(table, truth) {
  cuts <- cutree(hclust(as.dist(1 - abs(cor(table))), "single"), k = seq_along(truth))
  max(apply(cuts, 2, score, truth))
}

has_shock <- requireNamespace("shock", quietly = TRUE)

run_peer <- function(table, truth) {
  if (!has_shock) {
    return(c(best_threshold(table, truth), NA))
  }
  run <- timed(tryCatch(shock::shockSelect(scale(table)), error = function(e) list()))
  c(max(0, vapply(run$value[grep("labels", names(run$value))], score, 0, truth)), run$seconds)
}

# The blocks hardly depend on the edges, so the chains are short.
measure <- function(design, seed) {
  truth <- do.call(simulate_table, c(design, seed = seed))
  result <- run_precisio("blocks", truth$data, threads = 1, chains = 2, warmup = 50, draws = 50)
  c(dim(truth$data), score(result$nodes$block, truth$nodes$block), result$wall_seconds,
    run_peer(truth$data, truth$nodes$block))
}

means <- t(vapply(designs, function(d) rowMeans(sapply(seeds, measure, design = d)), numeric(6)))
rows <- data.frame(names(designs), as.integer(means[, 2]), as.integer(means[, 1]), means[, 3:6])
peer <- if (has_shock) "shock" else "Best threshold (bounds shock)"
names(rows) <- c("Design", "p", "n", "Precisio", "Seconds", peer, "shock's seconds")
print_markdown(rows[seq_len(6 + has_shock)], digits = 2)
cat(sprintf("Mean over designs, %d tables each: Precisio %.3f, %s %.3f\n", length(seeds),
            mean(means[, 3]), peer, mean(means[, 5])))

# One chain has no independent blocks, and any cut misses a correlation of its strength.
chains <- expand.grid(seed = seeds, strength = c(0.3, 0.45, 0.6), n = c(30, 60, 120, 240))
verdicts <- do.call(mapply, c(chains, FUN = function(seed, strength, n) {
  table <- simulate_table("ar1", p = 40, n = n, strength = strength, seed = seed)$data
  summary <- run_precisio("blocks", table, prior = "fiedler", threads = 1)$summary
  too_low <- any(summary$missed_correlation < strength)
  (summary$blocks > 1) * c(1, summary$blocks_independent, too_low)
}))
cat(sprintf("Of %d chains, %d are cut, %d called independent, and %d have too low a limit\n",
            nrow(chains), sum(verdicts[1, ]), sum(verdicts[2, ]), sum(verdicts[3, ])))
