# How well the modules match known scales, beside exploratory graph analysis (Golino and Epskamp
# 2017), which is EBICglasso with walktrap.
#
#     Rscript bench/modules.R [TABLES] [FIRST_SEED] [FOLDER]
#
# The score is the adjusted Rand index. The constants were chosen on seeds below 1,000. Most real
# tables come with R, psych, psychTools, lavaan and qgraph. FOLDER may hold tas.csv, ptsd.csv and
# phq_gad.csv: tas, ptsd, and depression_anxiety_t1 and _t2 stacked, of the package BGGM.
source("bench/common.R")

arguments <- commandArgs(trailingOnly = TRUE)
tables <- as.integer(c(arguments, 25)[[1]])
first_seed <- as.integer(c(arguments[-1], 200001)[[1]])

# A questionnaire of 100 to 2,000 rows, with scales of 3 to 12 items (6 to 20 if there is one), a
# quarter of them reversed. Half of the tables have what real ones have: cross-loadings, minor
# factors, a factor of the reversed items, facets within scales, and pairs of items that are worded
# alike. Half have five levels.
questionnaire <- function(factors, seed) {
  set.seed(seed)
  n <- sample(c(100, 250, 500, 1000, 2000), 1)
  sizes <- if (factors == 1) sample(6:20, 1) else sample(3:8, 1) + sample(0:4, factors, TRUE)
  scale <- rep(seq_len(factors), sizes)
  p <- length(scale)
  normals <- function(rows, columns, sd = 1) matrix(rnorm(rows * columns, sd = sd), rows)
  general <- sqrt(sample(c(0.1, 0.3, 0.5, 0.7), 1)) * runif(factors, 0.8, 1.1)
  scores <- rnorm(n) %o% general + normals(n, factors) %*% diag(sqrt(1 - general^2), factors)
  main <- runif(factors, 0.5, 0.7)[scale] + runif(p, -0.15, 0.15)
  x <- scores[, scale] %*% diag(main) + normals(n, p) %*% diag(sqrt(1 - main^2))
  reversed <- runif(p) < 0.25
  if (runif(1) < 0.5) {
    x <- x + scores %*% normals(factors, p, 0.07) + normals(n, 10) %*% normals(10, p, 0.08)
    x[, reversed] <- x[, reversed] - runif(1, 0, 0.3) * rnorm(n)
    for (k in seq_len(factors)) {
      alike <- sample(which(scale == k), 2)
      x[, alike] <- x[, alike] + runif(1, 0, 0.6) * rnorm(n)
      facet <- sample(3, sizes[k], TRUE)
      x[, scale == k] <- x[, scale == k] + normals(n, 3, runif(1, 0.1, 0.35))[, facet]
    }
  }
  if (runif(1) < 0.5) {
    cuts <- c(-1.2, -0.4, 0.4, 1.2)
    x <- apply(x, 2, function(item) findInterval(item, cuts + runif(1, -0.5, 0.5)))
  }
  shuffled <- sample(p)
  list(data = (x %*% diag(1 - 2 * reversed))[, shuffled], scale = scale[shuffled])
}

graph_analysis <- function(correlation, n) {
  graph <- suppressMessages(suppressWarnings(qgraph::EBICglasso(correlation, n)))
  graph <- igraph::graph_from_adjacency_matrix(abs(graph + t(graph)), "undirected", weighted = TRUE)
  as.vector(igraph::membership(igraph::cluster_walktrap(graph)))
}

# Both get the same correlations. The modules do not depend on the edges, so the prior that needs no
# sampling is used.
measure <- function(data, scale) {
  correlation <- cor(unname(as.matrix(data)), use = "pairwise")
  ours <- run_precisio("blocks", correlation, covariance = TRUE, n = nrow(data), prior = "fiedler",
                       threads = 1)$nodes
  theirs <- graph_analysis(correlation, nrow(data))
  right <- max.col(table(ours$module, scale), "first")[ours$module] == scale
  list(scores = c(adjusted_rand(ours$module, scale), adjusted_rand(theirs, scale)),
       counts = c(max(ours$module), max(theirs)),
       places = data.frame(probability = ours$module_probability, right))
}

places <- NULL
simulated <- t(vapply(1:8, function(factors) {
  runs <- lapply(first_seed + (factors - 1) * tables + seq_len(tables) - 1, function(seed) {
    table <- questionnaire(factors, seed)
    measure(table$data, table$scale)
  })
  found <- Filter(function(run) factors > 1 && run$counts[[1]] == factors, runs)
  places <<- do.call(rbind, c(list(places), lapply(found, `[[`, "places")))
  rowMeans(vapply(runs, function(run) c(run$scores, run$counts == factors), numeric(4)))
}, numeric(4)))
rows <- data.frame(c(1:8, "Mean"), round(rbind(simulated, colMeans(simulated)), 2))
names(rows) <- c("Factors", "Precisio", "EGA", "Right count: Precisio", "EGA")
print_markdown(rows)

# Pure factors that are hard to tell apart: few items, and correlations of 0.5 or 0.7.
set.seed(first_seed)
close <- expand.grid(n = c(250, 2000), between = c(0.5, 0.7), loading = c(0.45, 0.6, 0.75),
                     items = c(3, 4, 6), factors = c(2, 4))
scores <- do.call(mapply, c(close, FUN = function(n, between, loading, items, factors) {
  scale <- rep(seq_len(factors), items)
  common <- sqrt(between) * rnorm(n) + sqrt(1 - between) * matrix(rnorm(n * factors), n)
  measure(loading * common[, scale] + sqrt(1 - loading^2) * rnorm(n * length(scale)), scale)$scores
}))
cat(sprintf("Short, close scales, %d tables: Precisio %.2f, EGA %.2f\n\n", nrow(close),
            mean(scores[1, ]), mean(scores[2, ])))

band <- cut(places$probability, c(0, 0.7, 0.9, 0.99, 1))
print_markdown(data.frame(
  Probability = levels(band), Variables = as.vector(table(band)),
  Mean = as.vector(tapply(places$probability, band, mean)),
  Right = as.vector(tapply(places$right, band, mean))
))

packaged <- function(name, package) {
  get(data(list = name, package = package, envir = environment()))
}

# Rows with exactly these correlations, for studies that published no more.
rows_like <- function(correlation, n) {
  set.seed(1)
  MASS::mvrnorm(n, rep(0, ncol(correlation)), correlation, empirical = TRUE)
}

real <- list(
  bfi = list(packaged("bfi", "psych")[1:25], rep(1:5, each = 5)),
  big5 = list(packaged("big5", "qgraph"), rep(1:5, 48)),
  HolzingerSwineford1939 =
    list(packaged("HolzingerSwineford1939", "lavaan")[7:15], rep(1:3, each = 3)),
  Harman74 = list(rows_like(Harman74.cor$cov, 145), rep(1:5, c(4, 5, 4, 6, 5))),
  Harman23 = list(rows_like(Harman23.cor$cov, 305), rep(1:2, each = 4)),
  Thurstone = list(rows_like(psych::Thurstone, 213), rep(1:3, each = 3)),
  ability = list(psychTools::ability, rep(1:4, each = 4)),
  Bechtoldt.1 = list(rows_like(psych::Bechtoldt.1, 212), rep(1:6, c(2, 3, 3, 3, 3, 3))),
  Bechtoldt.2 = list(rows_like(psych::Bechtoldt.2, 213), rep(1:6, c(2, 3, 3, 3, 3, 3)))
)
if (length(arguments) > 2) {
  items <- function(name) read.csv(file.path(arguments[[3]], name))
  tas <- replace(replace(rep(3, 20), c(1, 3, 6, 7, 9, 13, 14), 1), c(2, 4, 11, 12, 17), 2)
  real <- c(list(
    tas = list(items("tas.csv")[1:20], tas),
    phq_gad = list(items("phq_gad.csv")[-(1:2)], rep(1:2, c(9, 7))),
    ptsd = list(items("ptsd.csv"), rep(1:4, c(5, 2, 7, 6)))
  ), real)
}

keyed <- function(data, keys) {
  items <- lapply(keys, sub, pattern = "^-", replacement = "")
  list(data[unlist(items)], rep(seq_along(items), lengths(items)))
}

# These played no part in the choice of the method or its constants.
held_back <- list(
  epi = keyed(psychTools::epi, psychTools::epi.keys[c("E", "N", "L")]),
  adjectives = keyed(psychTools::big5.100.adjectives, psychTools::big5.adjectives.keys),
  neo = list(rows_like(as.matrix(psychTools::neo), 1000), rep(1:5, each = 6)),
  GERAS = keyed(psychTools::GERAS.items, psychTools::GERAS.keys[1:6]),
  Athenstaedt = keyed(psychTools::Athenstaedt, psychTools::Athenstaedt.keys[c("F10", "M10")]),
  Holzinger = list(rows_like(psych::Holzinger, 355), rep(1:4, c(3, 3, 4, 4))),
  Holzinger.9 = list(rows_like(psych::Holzinger.9, 145), rep(1:3, each = 3)),
  Harman.Holzinger = list(rows_like(psych::Harman.Holzinger, 696), rep(1:3, each = 3))
)

for (set in list(real, held_back)) {
  figures <- t(vapply(set, function(table) {
    run <- measure(table[[1]], table[[2]])
    c(rev(dim(table[[1]])), max(table[[2]]), round(run$scores, 2), run$counts)
  }, numeric(7)))
  rows <- data.frame(names(set), figures)
  names(rows) <- c("Table", "p", "n", "Scales", "Precisio", "EGA", "Modules: Precisio", "EGA")
  print_markdown(rows)
  cat(sprintf("Mean: Precisio %.2f, EGA %.2f\n\n", mean(figures[, 4]), mean(figures[, 5])))
}
