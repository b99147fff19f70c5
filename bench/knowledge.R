# What known networks and layers add to the default network.
#   Rscript bench/knowledge.R simulated [REPLICATES] [P] [N...]
#   Rscript bench/knowledge.R real REPLICATES TABLE.csv:ROWS:VARIABLES...
# Each TABLE_truth.csv lists the pairs within the table's true sets.
source("bench/common.R")

arguments <- commandArgs(trailingOnly = TRUE)
replicates <- if (length(arguments) > 1) as.integer(arguments[2]) else 3
rest <- arguments[-(1:2)]

keys <- function(pairs) {
  paste(pmin(pairs$source, pairs$target), pmax(pairs$source, pairs$target))
}

# So many pairs at random, none of them among those to avoid.
random_pairs <- function(names, count, avoid = NULL) {
  pairs <- unique(data.frame(source = sample(names, 4 * count, TRUE),
                             target = sample(names, 4 * count, TRUE)))
  head(pairs[pairs$source != pairs$target & !keys(pairs) %in% avoid, ], count)
}

# Sums over the replicates, but for the ratio's median.
add_up <- function(runs, by) {
  ratios <- aggregate(runs["Ratio"], runs[by], median)
  merge(aggregate(runs[setdiff(names(runs), c(by, "Ratio"))], runs[by], sum), ratios)
}

fit_with <- function(x, map) {
  fit <- run_precisio("network", x, reference = map, threads = 1)
  c(fit, ratio = if (is.null(map)) NA else fit$knowledge$ratio)
}

simulate_once <- function(model, p, n, seed) {
  set.seed(seed)
  truth <- simulate_table(model, p = p, n = n, strength = if (model == "tree") 0.3, seed = seed)
  true <- keys(truth$edges)
  right <- truth$edges[sample(length(true), round(0.7 * length(true))), c("source", "target")]
  maps <- list(None = NULL,
               `Half right` = rbind(right, random_pairs(names(truth$data), nrow(right), true)),
               Useless = random_pairs(names(truth$data), 2 * nrow(right)))
  do.call(rbind, lapply(names(maps), function(name) {
    fit <- fit_with(truth$data, maps[[name]])
    found <- keys(fit$edges) %in% true
    data.frame(Graph = model, n, Map = name, True = sum(found), False = sum(!found),
               Seconds = fit$cpu_seconds, Ratio = fit$ratio)
  }))
}

simulated <- function() {
  p <- if (length(rest) > 0) as.integer(rest[1]) else 100
  cases <- expand.grid(model = c("tree", "random"), seed = seq_len(replicates),
                       n = if (length(rest) > 1) as.integer(rest[-1]) else p * c(0.5, 1, 4),
                       stringsAsFactors = FALSE)
  runs <- do.call(rbind, Map(simulate_once, cases$model, p, cases$n, cases$seed))
  add_up(runs, c("Graph", "n", "Map"))
}

# Whole sets are drawn until they fill the table, and every other one goes into the map. An edge is
# confirmed if in the other rows it has the same sign, beyond two standard errors.
split_once <- function(argument, seed) {
  set.seed(seed)
  parts <- strsplit(argument, ":")[[1]]
  x <- as.matrix(read.csv(parts[1], check.names = FALSE))
  true <- read.csv(sub("\\.csv$", "_truth.csv", parts[1]))
  set_of <- igraph::components(igraph::graph_from_data_frame(true))$membership
  sets <- sample(split(names(set_of), set_of))
  chosen <- head(c(unlist(sets), sample(setdiff(colnames(x), names(set_of)))), as.integer(parts[3]))
  given <- intersect(unlist(sets[c(TRUE, FALSE)]), chosen)
  map <- data.frame(variable = given, set = set_of[given])
  maps <- list(None = NULL, `Half the sets` = map,
               Useless = transform(map, variable = sample(chosen, nrow(map))))
  rows <- sample(nrow(x), as.integer(parts[2]))
  others <- normal_scores(x[-rows, chosen])
  pcor <- -cov2cor(solve(cor(others)))
  do.call(rbind, lapply(names(maps), function(name) {
    fit <- fit_with(x[rows, chosen], maps[[name]])
    confirmed <- pcor[as.matrix(fit$edges[1:2])] * sign(fit$edges$pcor) >
      2 / sqrt(nrow(others) - ncol(others))
    data.frame(Table = basename(argument), Map = name, Edges = length(confirmed),
               Confirmed = sum(confirmed), Seconds = fit$cpu_seconds, Ratio = fit$ratio)
  }))
}

real <- function() {
  cases <- expand.grid(argument = rest, seed = seq_len(replicates), stringsAsFactors = FALSE)
  add_up(do.call(rbind, Map(split_once, cases$argument, cases$seed)), c("Table", "Map"))
}

print_markdown(switch(arguments[1], simulated = simulated(), real = real()))
