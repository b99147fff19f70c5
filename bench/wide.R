# Wide tables: time, memory and accuracy beside huge's neighbourhood selection and the exact
# sampler. Needs GNU time.
#   Rscript bench/wide.R peer|exact|noise|largest|compare [P]...
source("bench/common.R")

rows <- 200

# Each variable has one or two edges to the 50 before it. Hidden factors add as much variance again.
wide_table <- function(p, factors = 0, edges = TRUE, n = rows) {
  later <- c(2:p, sample(2:p, p / 2))
  pairs <- unique(cbind(pmax(1, later - sample(50, length(later), replace = TRUE)), later))
  size <- edges * runif(nrow(pairs), 0.5, 1) * sample(c(-1, 1), nrow(pairs), replace = TRUE)
  k <- Matrix::sparseMatrix(pairs[, 1], pairs[, 2], x = size, dims = c(p, p), symmetric = TRUE)
  k <- k + Matrix::Diagonal(x = Matrix::rowSums(abs(k)) + 0.1)
  x <- scale(t(as.matrix(Matrix::solve(Matrix::chol(k), matrix(rnorm(p * n), p)))))
  loadings <- matrix(rnorm(factors * p), factors, p) / sqrt(max(factors, 1))
  x <- signif(x + matrix(rnorm(n * factors), n, factors) %*% loadings, 6)
  colnames(x) <- paste0("V", seq_len(p))
  list(x = x, edges = if (edges) paste(pairs[, 1], pairs[, 2]) else character())
}

score <- function(i, j, table) {
  found <- unique(paste(pmin(i, j), pmax(i, j)))
  right <- sum(found %in% table$edges)
  data.frame(edges = length(found), false = length(found) - right,
             MCC = right / sqrt(max(1, as.numeric(length(found)) * length(table$edges))))
}

ours <- function(table, words = "network") {
  folder <- tempfile()
  input <- tempfile(fileext = ".csv")
  usage <- tempfile()
  on.exit(unlink(c(folder, input, usage), recursive = TRUE))
  write.csv(table$x, input, row.names = FALSE)
  run <- timed(system2("/usr/bin/time", c("-f %M -o", usage, precisio_command(), words, input,
                                          "--quiet -o", folder), stdout = FALSE))
  edges <- read.csv(file.path(folder, "edges.csv"))
  summary <- jsonlite::fromJSON(file.path(folder, "summary.json"))
  number <- function(names) match(names, colnames(table$x))
  data.frame(method = words, wall = run$seconds, processor = run$cpu,
             MB = as.integer(as.numeric(tail(readLines(usage), 1)) / 1024),
             converged = summary$converged,
             score(number(edges$source), number(edges$target), table))
}

# Its default path of ten penalties, of which the best is taken, knowing the truth.
peer <- function(table) {
  run <- timed(huge::huge(table$x, method = "mb", verbose = FALSE))
  scores <- do.call(rbind, lapply(run$value$path, function(graph) {
    ends <- Matrix::which(graph != 0, arr.ind = TRUE)
    score(ends[, 1], ends[, 2], table)
  }))
  data.frame(method = "huge", wall = run$seconds, processor = run$cpu, MB = NA, converged = NA,
             scores[which.max(scores$MCC), ])
}

with_and_without <- function(p, measure) {
  rbind(cbind(p, factors = 0, measure(wide_table(p))),
        cbind(p, factors = 3, measure(wide_table(p, 3))))
}

two_groups <- function(p) {
  table <- wide_table(p, n = 2 * rows)
  table$x <- data.frame(table$x, group = rep(c("a", "b"), rows))
  cbind(p, ours(table, "compare --group group"))
}

cases <- list(
  peer = function(p) with_and_without(p, function(table) rbind(ours(table), peer(table))),
  exact = function(p) {
    table <- wide_table(p)
    cbind(p, rbind(ours(table), ours(table, "network --exact")))
  },
  noise = function(p) cbind(p, ours(wide_table(p, edges = FALSE))),
  largest = function(p) cbind(p, factors = 3, ours(wide_table(p, 3), "analyze")),
  compare = two_groups
)
set.seed(14)
arguments <- commandArgs(TRUE)
print_markdown(do.call(rbind, lapply(as.integer(arguments[-1]), cases[[arguments[[1]]]])))
