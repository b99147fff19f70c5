# The area under the precision-recall curve of the default network, on tables with an outside truth,
# beside corpcor's shrinkage (which GeneNet uses) and huge's neighbourhood selection.
#   Rscript bench/truth.R TABLE.csv[:ROWS]...
# Each TABLE_truth.csv lists the true pairs. If PRECISIO_BEFORE names another build, it runs too.
source("bench/common.R")

# Pairs that tie are taken in an even mixture.
area <- function(score, true) {
  level <- match(-score, sort(unique(-score)))
  sizes <- tabulate(level)
  hits <- rep(tabulate(level[true], length(sizes)) / sizes, sizes)
  sum(hits * cumsum(hits) / seq_along(hits)) / sum(true)
}

measure <- function(argument) {
  set.seed(1)
  parts <- strsplit(argument, ":")[[1]]
  x <- as.matrix(read.csv(parts[1], check.names = FALSE))
  x <- x[if (length(parts) > 1) sample(nrow(x), as.integer(parts[2])) else TRUE, ]
  as_matrix <- function(pairs, values) {
    m <- matrix(0, ncol(x), ncol(x), dimnames = list(colnames(x), colnames(x)))
    m[cbind(pairs$source, pairs$target)] <- values
    m + t(m)
  }
  true <- as_matrix(read.csv(sub("\\.csv$", "_truth.csv", parts[1])), 1)
  score <- function(m) area(abs(m[upper.tri(m)]), true[upper.tri(true)] > 0)
  ours <- function(command) {
    fit <- run_precisio("network", x, threads = 1, command = command)
    ranks <- order(order(fit$pairs$probability, abs(fit$pairs$pcor)))
    c(score(as_matrix(fit$pairs, ranks)), fit$cpu_seconds)
  }
  z <- normal_scores(x)
  path <- huge::huge(z, nlambda = 30, verbose = FALSE)$path
  before <- Sys.getenv("PRECISIO_BEFORE")
  now <- ours(precisio_command())
  data.frame(Table = basename(parts[1]), n = nrow(x), p = ncol(x), Precisio = now[1],
             Before = if (nzchar(before)) ours(before)[1] else NA,
             GeneNet = score(unclass(corpcor::pcor.shrink(z, verbose = FALSE))),
             huge = score(as.matrix(Reduce(`+`, path))), Seconds = now[2])
}

print_markdown(do.call(rbind, lapply(commandArgs(TRUE), measure)), digits = 2)
