# What known networks and layers add to the default network.
#   Rscript bench/knowledge.R simulated [REPLICATES] [P] [N...]
#   Rscript bench/knowledge.R real REPLICATES TABLE.csv:ROWS:VARIABLES...
#   Rscript bench/knowledge.R layers REPLICATES [QMDIAB.csv]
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
               Incomplete = head(right, length(true) / 2),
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

# Whether in other rows each edge has the same sign, beyond two standard errors.
confirm <- function(edges, others) {
  pcor <- -cov2cor(solve(cor(normal_scores(others))))
  pcor[as.matrix(edges[1:2])] * sign(edges$pcor) > 2 / sqrt(nrow(others) - ncol(others))
}

# Whole sets are drawn until they fill the table, and every other one goes into the map.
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
  do.call(rbind, lapply(names(maps), function(name) {
    fit <- fit_with(x[rows, chosen], maps[[name]])
    confirmed <- confirm(fit$edges, x[-rows, chosen])
    data.frame(Table = basename(argument), Map = name, Edges = length(confirmed),
               Confirmed = sum(confirmed), Seconds = fit$cpu_seconds, Ratio = fit$ratio)
  }))
}

real <- function() {
  cases <- expand.grid(argument = rest, seed = seq_len(replicates), stringsAsFactors = FALSE)
  add_up(do.call(rbind, Map(split_once, cases$argument, cases$seed)), c("Table", "Map"))
}

# As one table, and as two layers that lack the rows in which they have no cell.
fit_both_ways <- function(x, first) {
  layers <- lapply(split(colnames(x), colnames(x) %in% first), function(own) {
    data.frame(id = seq_len(nrow(x)), x[, own], check.names = FALSE)[!is.na(x[, own[1]]), ]
  })
  list(`One table` = run_precisio("network", x, threads = 1),
       Layers = run_precisio("network", unname(layers), threads = 1))
}

# A small dense layer beside a large sparse one, or one graph that is cut at random. Each layer
# lacks a tenth of the samples.
simulate_layers <- function(design, seed) {
  dense <- simulate_table("random", p = 15, degree = 5, n = 100, seed = seed)
  large <- simulate_table("random", p = 85, degree = 2, n = 100, seed = 100 + seed)
  names(dense$data) <- paste0("W", 1:15)
  true <- c(keys(large$edges), gsub("V", "W", keys(dense$edges)))
  x <- cbind(dense$data, large$data)
  set.seed(seed)
  first <- if (design == "Apart") names(dense$data) else sample(names(x), 50)
  x[1:10, first] <- x[11:20, setdiff(names(x), first)] <- NA
  fits <- fit_both_ways(x, first)
  found <- lapply(fits, function(fit) keys(fit$edges) %in% true)
  data.frame(Design = design, Fit = names(fits), True = vapply(found, sum, 0),
             False = lengths(found) - vapply(found, sum, 0))
}

# Plasma and urine in so many rows. An edge within a metabolite links its two fluids.
fluids <- function(rows, seed) {
  x <- read.csv(rest[1], check.names = FALSE)
  x <- as.matrix(x[grep("^[PU]::", names(x))])
  set.seed(seed)
  used <- sample(nrow(x), min(rows, nrow(x)))
  fits <- fit_both_ways(x[used, ], grep("^P", colnames(x), value = TRUE))
  do.call(rbind, Map(function(name, edges) {
    data.frame(Rows = length(used), Fit = name, Edges = nrow(edges),
               Selves = sum(substring(edges$source, 2) == substring(edges$target, 2)),
               Confirmed = if (rows < nrow(x)) sum(confirm(edges, x[-used, ])) else NA)
  }, names(fits), lapply(fits, `[[`, "edges")))
}

layers <- function() {
  seeds <- seq_len(replicates)
  runs <- if (length(rest) > 0) {
    Map(fluids, c(Inf, rep(50, replicates)), c(0, seeds))
  } else {
    Map(simulate_layers, c("Apart", "Cut"), rep(seeds, each = 2))
  }
  runs <- do.call(rbind, runs)
  aggregate(runs[-(1:2)], runs[1:2], sum)
}

print_markdown(switch(arguments[1], simulated = simulated(), real = real(), layers = layers()))
