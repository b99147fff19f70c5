# The coverage of the centralities' intervals, the errors among pairs called absent, and the time
# that these statistics add. Usage: Rscript bench/centrality.R [REPLICATES [TABLE.csv ...]]
# Each table gives one more truth: its graphical lasso network, which has many weak edges.
source("bench/common.R")
arguments <- commandArgs(TRUE)
replicates <- if (length(arguments)) as.integer(arguments[1]) else 10
figures <- c("strength", "expected_influence", "bridge_strength", "predictability")

# A random graph whose partial correlations have the sizes that `draw` gives.
random_precision <- function(p, density, draw) {
  pcor <- matrix(0, p, p)
  edges <- which(upper.tri(pcor) & runif(p * p) < density)
  pcor[edges] <- draw(length(edges)) * sample(c(1, 1, 1, -1), length(edges), TRUE)
  pcor <- pcor + t(pcor)
  diag(p) - pcor * min(1, 0.9 / eigen(pcor, TRUE, TRUE)$values[1])
}

lasso_precision <- function(path) {
  table <- na.omit(Filter(is.numeric, read.csv(path)))
  fit <- suppressWarnings(qgraph::EBICglasso(cor(table), nrow(table), returnAllResults = TRUE))
  (fit$optwi + t(fit$optwi)) / 2
}

truths <- c(
  list(chain = function() simulate_table("chain", p = 20, n = 5)$precision,
       `random, 0.15 to 0.35` = function() random_precision(25, 0.1, \(k) runif(k, 0.15, 0.35)),
       `dense, mostly weak` = function() random_precision(20, 0.4, \(k) rexp(k, 1 / 0.08)),
       `strong, and many at 0.12` = function() {
         random_precision(20, 0.2, \(k) sample(c(0.12, 0.12, 0.3), k, TRUE))
       }),
  lapply(setNames(arguments[-1], basename(arguments[-1])), function(path) {
    precision <- lasso_precision(path)
    function() precision
  })
)

true_figures <- function(precision, community) {
  pcor <- diag(nrow(precision)) - cov2cor(precision)
  list(strength = colSums(abs(pcor)), expected_influence = colSums(pcor),
       bridge_strength = colSums(abs(pcor) * outer(community, community, "!=")),
       predictability = 1 - 1 / (diag(precision) * diag(solve(precision))))
}

one_run <- function(precision, n, categories) {
  p <- nrow(precision)
  rows <- scale(matrix(rnorm(n * p), n) %*% chol(solve(precision)))
  if (categories > 0) {
    rows[] <- findInterval(rows, qnorm(seq_len(categories - 1) / categories)) + 1
  }
  names <- colnames(rows) <- paste0("item", seq_len(p))
  community <- ceiling(4 * seq_len(p) / p)
  fit <- run_precisio("network", rows, communities = data.frame(names, community), threads = 1)
  truth <- true_figures(precision, community)
  covered <- vapply(figures, function(name) {
    ends <- fit$nodes[paste0(name, c("_lower", "_upper"))]
    mean(ends[[1]] - 1e-9 <= truth[[name]] & truth[[name]] <= ends[[2]] + 1e-9)
  }, 0)
  size <- abs(cov2cor(precision))[cbind(match(fit$pairs$source, names),
                                        match(fit$pairs$target, names))]
  absent <- fit$pairs$evidence == "absent"
  c(covered, absent = sum(absent), wrong = sum(absent & size > 0.1),
    zeros = sum(size == 0), found = sum(absent & size == 0))
}

set.seed(1)
cases <- rbind(expand.grid(n = c(100, 300, 1000), truth = names(truths), categories = 0),
               expand.grid(n = 1000, truth = names(truths)[2:3], categories = c(2, 5)))
print_markdown(do.call(rbind, Map(function(n, truth, categories) {
  mean <- rowMeans(replicate(replicates, one_run(truths[[truth]](), n, categories)))
  data.frame(truth = paste0(truth, if (categories > 0) paste(",", categories, "categories")),
             n = as.integer(n), as.list(round(mean[figures], 2)),
             `zeros called absent` = round(mean[["found"]] / mean[["zeros"]], 2),
             `absent but over 0.1` = round(mean[["wrong"]] / max(mean[["absent"]], 1e-9), 3),
             check.names = FALSE)
}, cases$n, as.character(cases$truth), cases$categories)))

# What the tables of edges, variables, pairs and ranks add to the rest of a run, without its files.
print_markdown(do.call(rbind, lapply(c(10, 25, 60, 150, 400), function(p) {
  table <- simulate_table("random", p = p, n = 300)$data
  runs <- replicate(5, unlist(run_precisio("network", table, threads = 1)$summary$seconds))
  seconds <- as.list(apply(runs, 1, median))
  data.frame(p = as.integer(p), seconds = seconds$total,
             added = seconds$statistics / (seconds$total - seconds$statistics))
})), digits = 2)
