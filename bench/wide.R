# Wide tables: time, memory and accuracy beside huge's neighbourhood selection and the exact
# sampler. Needs GNU time and data.table.
#   Rscript bench/wide.R peer|exact|threads|noise|largest|compare [P]...
#   ROWS=3000 Rscript bench/wide.R cells|many_cells [P]...
#   TABLE=FILE Rscript bench/wide.R few_rows [N]...
source("bench/common.R")

rows <- as.integer(Sys.getenv("ROWS", 200))

# Each variable has one or two edges to the 50 before it.
wide_precision <- function(p, edges = TRUE) {
  later <- c(2:p, sample(2:p, p / 2))
  pairs <- unique(cbind(pmax(1, later - sample(50, length(later), replace = TRUE)), later))
  size <- edges * runif(nrow(pairs), 0.5, 1) * sample(c(-1, 1), nrow(pairs), replace = TRUE)
  k <- Matrix::sparseMatrix(pairs[, 1], pairs[, 2], x = size, dims = c(p, p), symmetric = TRUE)
  list(k = k + Matrix::Diagonal(x = Matrix::rowSums(abs(k)) + 0.1), pairs = pairs)
}

# Hidden factors add as much variance again.
wide_rows <- function(k, n, factors = 0) {
  p <- ncol(k)
  x <- scale(t(as.matrix(Matrix::solve(Matrix::chol(k), matrix(rnorm(p * n), p)))))
  loadings <- matrix(rnorm(factors * p), factors, p) / sqrt(max(factors, 1))
  x <- signif(x + matrix(rnorm(n * factors), n, factors) %*% loadings, 6)
  colnames(x) <- paste0("V", seq_len(p))
  x
}

wide_table <- function(p, factors = 0, edges = TRUE) {
  truth <- wide_precision(p, edges)
  list(x = wide_rows(truth$k, rows, factors),
       edges = if (edges) paste(truth$pairs[, 1], truth$pairs[, 2]) else character())
}

# Poisson counts, about 60% of them zeros, whose logarithms are such a table.
count_table <- function(p, factors) {
  table <- wide_table(p, factors)
  rates <- exp(sweep(table$x, 2, rnorm(p, -1, 1.5), "+") + rnorm(rows, 0, 0.5))
  table$x[] <- rpois(length(rates), rates)
  table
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
  # Arrays come with a variable in each line.
  data.table::fwrite(data.table::as.data.table(t(table$x), keep.rownames = "name"), input)
  run <- timed(system2("/usr/bin/time", c("-f %M -o", usage, precisio_command(), words, input,
                                          "--transpose --quiet -o", folder), stdout = FALSE))
  edges <- read.csv(file.path(folder, "edges.csv"))
  summary <- jsonlite::fromJSON(file.path(folder, "summary.json"))
  number <- function(names) match(names, colnames(table$x))
  data.frame(method = words, wall = run$seconds, processor = run$cpu,
             MB = as.integer(as.numeric(tail(readLines(usage), 1)) / 1024),
             converged = summary$converged,
             score(number(edges$source), number(edges$target), table))
}

# Its default path of ten penalties, which alone is timed. Users get the penalty that its rotation
# criterion selects; the best one can be known only with the truth.
peer <- function(table) {
  run <- timed(huge::huge(table$x, method = "mb", verbose = FALSE))
  judge <- function(graph) {
    ends <- Matrix::which(graph != 0, arr.ind = TRUE)
    score(ends[, 1], ends[, 2], table)
  }
  path <- do.call(rbind, lapply(run$value$path, judge))
  selected <- judge(huge::huge.select(run$value, verbose = FALSE)$refit)
  data.frame(method = c("huge, selected", "huge, best"), wall = run$seconds, processor = run$cpu,
             MB = NA, converged = NA, rbind(selected, path[which.max(path$MCC), ]))
}

with_and_without <- function(p, measure, make = wide_table) {
  rbind(cbind(p, factors = 0, measure(make(p, 0))), cbind(p, factors = 3, measure(make(p, 3))))
}

beside_huge_on_logarithms <- function(table) {
  rbind(ours(table), peer(list(x = log1p(table$x), edges = table$edges)))
}

# Random rows of a real table, beside huge with its choice of a penalty.
few_rows <- function(n) {
  x <- Filter(is.numeric, read.csv(Sys.getenv("TABLE")))
  x <- as.matrix(x[sample(nrow(x), n), ])
  run <- run_precisio("network", x, threads = 1)
  huge <- timed(huge::huge.select(huge::huge(x, verbose = FALSE), verbose = FALSE))
  data.frame(n, converged = run$summary$converged, processor = run$cpu_seconds, huge = huge$cpu)
}

# In the second group, `count` edges of 0.35 to 0.5 are multiplied by `by`.
compare_once <- function(p, n, count, by, factors) {
  truth <- wide_precision(p)
  k <- truth$k
  scales <- sqrt(Matrix::diag(k))
  sizes <- abs(k[truth$pairs]) / scales[truth$pairs[, 1]] / scales[truth$pairs[, 2]]
  changed <- truth$pairs[sample(which(sizes > 0.35 & sizes < 0.5), count), , drop = FALSE]
  k[rbind(changed, changed[, 2:1])] <- by * k[changed]
  x <- rbind(wide_rows(truth$k, n, factors), wide_rows(Matrix::forceSymmetric(k), n, factors))
  run <- run_precisio("compare", data.frame(x, group = rep(1:2, each = n)), group = "group")
  declared <- paste(run$differences$source, run$differences$target)
  found <- sum(declared %in% paste0("V", changed[, 1], " V", changed[, 2]))
  c(`p <= 0.05` = run$summary$p_value <= 0.05, found = found, false = length(declared) - found,
    processor = run$cpu_seconds)
}

# Means over $RUNS tables of each kind.
two_groups <- function(p, n = rows) {
  kinds <- data.frame(changed = c(0, 0, 1, 5, 5), by = c(1, 1, -1, -1, 0),
                      factors = c(0, 3, 0, 0, 0))
  means <- Map(function(count, by, factors) {
    runs <- as.integer(Sys.getenv("RUNS", 10))
    rowMeans(replicate(runs, compare_once(p, n, count, by, factors)))
  }, kinds$changed, kinds$by, kinds$factors)
  cbind(p, n, kinds, do.call(rbind, means))
}

cases <- list(
  peer = function(p) with_and_without(p, function(table) rbind(ours(table), peer(table))),
  exact = function(p) {
    table <- wide_table(p)
    cbind(p, rbind(ours(table), ours(table, "network --exact")))
  },
  threads = function(p) {
    table <- wide_table(p)
    runs <- paste("network --chains 1 --draws 400 --threads", 1:2)
    cbind(p, do.call(rbind, lapply(runs, ours, table = table)))
  },
  noise = function(p) cbind(p, ours(wide_table(p, edges = FALSE))),
  largest = function(p) cbind(p, factors = 3, ours(wide_table(p, 3), "analyze")),
  cells = function(p) with_and_without(p, beside_huge_on_logarithms, count_table),
  many_cells = function(p) with_and_without(p, ours, count_table),
  few_rows = few_rows,
  compare = two_groups
)
set.seed(14)
arguments <- commandArgs(TRUE)
print_markdown(do.call(rbind, lapply(as.integer(arguments[-1]), cases[[arguments[[1]]]])))
