# The samplers beside baygel and graphicalEvidence on one core, and chains on two cores.
# Rscript bench/sampling.R [draws for the effective sample size, default 400]
source("bench/common.R")

draws <- as.integer(c(commandArgs(TRUE), 400)[[1]])
warmup <- 50
p <- 174
x <- scale(as.matrix(simulate_table("ar1", p = p, n = 200, seed = 3)$data))
path <- write_input(x)

sampling_seconds <- function(prior, sweeps, ...) {
  min(vapply(1:3, function(run) {
    result <- run_precisio("sample", path, prior = prior, warmup = 0, draws = sweeps, ...)
    result$summary$seconds$sampling
  }, 0))
}
sweep_seconds <- function(prior) sampling_seconds(prior, 1000, chains = 1, threads = 1) / 1000

evidence_seconds <- function(prior, sweeps = 30) {
  graphicalEvidence:::set_cores(1)
  run <- timed(graphicalEvidence:::rmatrix_Hao_Wang(
    crossprod(x), nrow(x), 0, sweeps, prior, matrix_acc_gibbs = matrix(0, p, p), lambda = 1
  ))
  run$seconds / sweeps
}

# One chain's draws as a matrix, with a column for each draw.
own_draws <- function() {
  folder <- tempfile()
  on.exit(unlink(folder, recursive = TRUE))
  system2(precisio_command(), c(
    "sample", path, "--prior adaptive --chains 1 --save-draws --warmup", warmup,
    "--draws", draws, "-o", folder
  ), stdout = FALSE)
  file <- file(file.path(folder, "draws.npy"), "rb")
  on.exit(close(file), add = TRUE, after = FALSE)
  readBin(file, "raw", 8)
  readBin(file, "raw", readBin(file, "integer", size = 2, endian = "little"))
  matrix(readBin(file, "double", draws * p * p, endian = "little"), p * p)
}

set.seed(1)
peer <- timed(baygel::blockBAGL(x, warmup, draws, verbose = FALSE))
peer_sweep <- peer$seconds / (warmup + draws)
ours <- vapply(c("adaptive", "lasso", "horseshoe", "spike-slab", "mixture"), sweep_seconds, 0)
theirs <- c(peer_sweep, evidence_seconds("BGL"), evidence_seconds("GHS"), NA, NA)
print_markdown(data.frame(
  prior = names(ours), `ms a sweep` = 1000 * ours,
  peer = c("baygel", "graphicalEvidence", "graphicalEvidence", "", ""),
  `peer's ms` = 1000 * theirs, ratio = theirs / ours, check.names = FALSE
))

distance <- abs(outer(seq_len(p), seq_len(p), "-"))
entries <- list(edges = which(distance == 1 & upper.tri(distance)),
                zeros = sample(which(distance > 1 & upper.tri(distance)), 500))
chains <- list(own_draws(), vapply(tail(peer$value$Omega, draws), c, numeric(p * p)))
print_markdown(do.call(rbind, lapply(names(entries), function(kind) {
  rates <- mapply(function(chain, seconds) {
    sizes <- suppressWarnings(apply(chain[entries[[kind]], ], 1, posterior::ess_bulk))
    quantile(sizes, c(0.05, 0.5)) / (draws * seconds)
  }, chains, c(ours[["adaptive"]], peer_sweep))
  data.frame(entries = kind, quantile = c("5%", "median"), `ESS a second` = rates[, 1],
             baygel = rates[, 2], ratio = rates[, 1] / rates[, 2], check.names = FALSE)
})))

seconds <- vapply(1:2, function(t) sampling_seconds("mixture", 1000, chains = 4, threads = t), 0)
print_markdown(data.frame(threads = 1:2, seconds, speedup = seconds[[1]] / seconds))
