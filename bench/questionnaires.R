# The default network on a few rows of four real questionnaires, against the polychoric partial
# correlations of their other rows, beside EBICglasso. Rscript bench/questionnaires.R [SAMPLES]
source("bench/common.R")

samples <- as.integer(c(commandArgs(TRUE), 2)[[1]])
state <- psychTools::sai
tables <- lapply(list(psychTools::bfi[1:25], state[state$time == 1, 4:23], psychTools::spi[11:38],
                      psychTools::spi[101:124]), na.omit)

polychoric <- function(x) {
  unclass(suppressWarnings(lavaan::lavCor(x, ordered = names(x), cor.smooth = TRUE)))
}

measure <- function(x, n, seed) {
  set.seed(seed)
  rows <- sample(nrow(x), n)
  held <- diag(ncol(x)) - cov2cor(solve(polychoric(x[-rows, ])))
  fit <- run_precisio("network", x[rows, ], no_checks = TRUE, threads = 1)
  lasso <- suppressMessages(suppressWarnings(qgraph::EBICglasso(polychoric(x[rows, ]), n)))
  pairs <- fit$pairs
  at <- cbind(pairs$source, pairs$target)
  truth <- held[at]
  large <- abs(truth) > 0.1
  strength <- rowSums(abs(held))[fit$nodes$name]
  c(pcor = cor(pairs$pcor, truth), `Edges alone` = cor(fit$network[at], truth),
    EBICglasso = if (any(lasso != 0)) cor(lasso[at], truth) else 0,
    `Pairs covered` = mean((pairs$lower <= truth & truth <= pairs$upper)[large]),
    `Strengths covered` =
      mean(fit$nodes$strength_lower <= strength & strength <= fit$nodes$strength_upper),
    `Bayes factor under 1/3` = mean(pairs$bayes_factor[large] < 1 / 3))
}

print_markdown(do.call(rbind, lapply(c(150, 400, 1000), function(n) {
  runs <- Map(measure, rep(tables, samples), n, seq_len(length(tables) * samples))
  data.frame(n, t(rowMeans(do.call(cbind, runs))), check.names = FALSE)
})), digits = 2)
