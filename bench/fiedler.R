# The Fiedler posterior beside the same model in Stan: the smallest bulk effective sample size, over
# all partial correlations and scales, for each second of processor time, warm-up included.
#
#     Rscript bench/fiedler.R [STAN_DRAWS]
#
# Needs rstan and posterior. The first run also compiles the model, which takes a few minutes.
# Beside Stan, delta is the least that separates the blocks; at p = 174 it is the sampler's default.
source("bench/common.R")

stan_draws <- as.integer(c(commandArgs(trailingOnly = TRUE), 100)[[1]])

compiled_model <- function(source = "bench/fiedler.stan") {
  folder <- tools::R_user_dir("precisio", "cache")
  cache <- file.path(folder, paste0(tools::md5sum(source), "-", packageVersion("rstan"), ".rds"))
  if (!file.exists(cache)) {
    dir.create(folder, recursive = TRUE, showWarnings = FALSE)
    boost <- if (dir.exists("/usr/include/boost")) "/usr/include"
    saveRDS(rstan::stan_model(source, boost_lib = boost), cache)
  }
  readRDS(cache)
}

# The partial correlations and scales of precision draws shaped (p, p, draws), a column for each.
figures <- function(draws) {
  t(apply(draws, 3, function(k) c(-cov2cor(k)[upper.tri(k)], sqrt(diag(k)))))
}

smallest_ess <- function(columns) {
  min(suppressWarnings(apply(columns, 2, posterior::ess_bulk)))
}

read_draws <- function(path, p, count) {
  file <- file(path, "rb")
  on.exit(close(file))
  seek(file, file.size(path) - 8 * p * p * count)
  array(readBin(file, "double", p * p * count, endian = "little"), c(p, p, count))
}

run_ours <- function(table, blocks, delta, draws) {
  folder <- tempfile()
  words <- c("sample", write_input(table), "--prior fiedler --transform none --save-draws",
             "--chains 1 --threads 1 --quiet --blocks", blocks, "--delta", delta, "--draws", draws,
             "-o", folder)
  run <- timed(system2(precisio_command(), words, stdout = FALSE))
  stopifnot(run$value == 0)
  list(figures = figures(read_draws(file.path(folder, "draws.npy"), ncol(table), draws)),
       seconds = run$cpu)
}

# Stan starts near the blocks' fit, as our chains do.
run_stan <- function(model, table, block, delta) {
  p <- ncol(table)
  start <- solve(cor(table) * (outer(block, block, "==") + 1e-3))
  data <- list(p = p, n = nrow(table) - 1, scatter = crossprod(as.matrix(table)), eta = 1,
               delta = delta * (seq_len(p) %in% 2:max(block)))
  run <- timed(suppressWarnings(rstan::sampling(
    model, data, chains = 1, warmup = 150, iter = 150 + stan_draws, seed = 1, refresh = 0,
    init = list(list(root = t(chol(cov2cor(start))), tau = sqrt(diag(start))))
  )))
  draws <- rstan::extract(run$value, c("unit", "tau"), permuted = FALSE)[, 1, ]
  list(figures = cbind(-draws[, which(upper.tri(start))], draws[, p * p + seq_len(p)]),
       seconds = run$cpu)
}

# The root mean square of the differences between two runs' means, in standard errors.
disagreement <- function(a, b) {
  error <- function(x) suppressWarnings(apply(x, 2, posterior::mcse_mean))
  sqrt(mean((colMeans(a) - colMeans(b))^2 / (error(a)^2 + error(b)^2)))
}

measure <- function(model, p, blocks, n, draws, margin = 1) {
  truth <- simulate_table("fiedler", p = p, blocks = blocks, n = n)
  table <- as.data.frame(scale(truth$data))
  fit <- run_precisio("blocks", table, blocks = blocks, transform = "none", draws = 20)
  delta <- margin * fit$summary$delta
  ours <- run_ours(table, blocks, delta, draws)
  row <- data.frame(p = as.integer(p), n = as.integer(n), delta = delta,
                    precisio = smallest_ess(ours$figures) / ours$seconds,
                    stan = NA_real_, ratio = NA_real_, gap = NA_real_)
  if (p <= 30) {
    stan <- run_stan(model, table, truth$nodes$block, delta)
    row$stan <- smallest_ess(stan$figures) / stan$seconds
    row$ratio <- row$precisio / row$stan
    row$gap <- disagreement(ours$figures, stan$figures)
  }
  row
}

model <- compiled_model()
rows <- rbind(measure(model, 6, 2, 250, 10000), measure(model, 15, 3, 250, 5000),
              measure(model, 30, 3, 250, 3000), measure(model, 174, 6, 1000, 1000, margin = 10))
names(rows) <- c("p", "n", "delta", "Precisio, ESS/s", "Stan, ESS/s", "Ratio",
                 "Gap in means, standard errors")
print_markdown(rows)
