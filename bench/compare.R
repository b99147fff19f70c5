# Power and false discoveries of the three methods of `compare`, beside JGL with penalties by AIC.
#   Rscript bench/compare.R [REPLICATES] [METHOD,...]
# Each table is a chain of 100 variables with partial correlations 0.4, in two groups of 100 rows.
# Then, for the default method: the errors in the parts that are alike, and the power of pairing.
source("bench/common.R")
source("bench/jgl.R")

arguments <- commandArgs(trailingOnly = TRUE)
replicates <- if (length(arguments) > 0) as.integer(arguments[1]) else 3
methods <- c("joint", "fused", "tied", "JGL")
if (length(arguments) > 1) {
  methods <- strsplit(arguments[2], ",")[[1]]
}

edge_names <- function(table) paste(table$source, table$target)

# Danaher, Wang and Witten's (2014) AIC, searched over lambda1 first and then lambda2.
jgl_differences <- function(data) {
  groups <- lapply(split(data[names(data) != "group"], data$group), scale)
  aic <- function(theta) {
    sum(mapply(function(x, k) {
      sum(crossprod(x) * k) - nrow(x) * determinant(k)$modulus + 2 * sum(k[upper.tri(k)] != 0)
    }, groups, theta))
  }
  best <- function(lambda1, lambda2) {
    fits <- Map(fused_peer, list(groups), lambda1, lambda2)
    at <- which.min(vapply(fits, aic, 0))
    list(at = at, theta = fits[[at]])
  }
  lambda1 <- c(0.05, 0.1, 0.15, 0.2, 0.3)
  theta <- best(lambda1[best(lambda1, 0.05)$at], c(0.01, 0.025, 0.05, 0.1, 0.2))$theta
  at <- which(abs(theta[[1]] - theta[[2]]) > 1e-4 & upper.tri(theta[[1]]), arr.ind = TRUE)
  data.frame(source = names(data)[at[, 1]], target = names(data)[at[, 2]])
}

score <- function(method, simulation) {
  run <- timed(if (method == "JGL") {
    jgl_differences(simulation$data)
  } else {
    run_precisio("compare", simulation$data, group = "group", method = method)$differences
  })
  real <- edge_names(run$value) %in% edge_names(simulation$differences)
  c(true = sum(real), false = sum(!real), fdr = sum(!real) / max(length(real), 1), cpu = run$cpu)
}

designs <- list("5 removed, 5 flipped" = c(5, 5), "no difference" = c(0, 0))
rows <- list()
for (design in names(designs)) {
  simulations <- lapply(seq_len(replicates), function(seed) {
    simulate_table("chain", p = 100, n = 100, strength = 0.4, groups = 2, seed = 200 + seed,
                   removed = designs[[design]][1], flipped = designs[[design]][2])
  })
  for (method in methods) {
    means <- rowMeans(vapply(simulations, score, numeric(4), method = method))
    rows[[length(rows) + 1]] <- data.frame(
      Design = design, Method = if (method == "JGL") paste0(fused_peer_name, ", AIC") else method,
      `True found` = means[["true"]],
      `False found` = means[["false"]], `False discovery rate` = means[["fdr"]],
      `CPU seconds` = means[["cpu"]], check.names = FALSE
    )
  }
}
cat("Means of", replicates, "tables\n\n")
print_markdown(do.call(rbind, rows))

repeated <- function(once) {
  rowMeans(sapply(seq_len(4 * replicates), function(seed) {
    set.seed(seed)
    once(seed)
  }), na.rm = TRUE)
}
false_share <- function(found, real) sum(found & !real) / max(sum(found), 1)

# Three blocks of ten variables, in which two edges differ.
parts <- function(model, n) {
  figures <- repeated(function(seed) {
    truth <- simulate_table(model, p = 30, n = n, blocks = 3, groups = 2, removed = 1, flipped = 1,
                            seed = seed)
    r <- run_precisio("compare", truth$data, group = "group", threads = 1, chains = 2, draws = 200,
                      warmup = 60)
    changed <- truth$differences
    module_of <- function(names) r$nodes$module[match(names, r$nodes$name)]
    rates <- function(level, real) {
      tests <- r$tests[r$tests$level == level, ]
      real <- tests$name %in% real
      c(p = mean(tests$p_value[!real] <= 0.05), FDR = false_share(tests$q_value <= 0.1, real))
    }
    real <- edge_names(r$differences) %in% edge_names(changed)
    c(Found = sum(real) / 2, Edges.FDR = false_share(rep(TRUE, length(real)), real),
      Modules = rates("module", module_of(c(changed$source, changed$target))),
      Variables = rates("variable", c(changed$source, changed$target)))
  })
  data.frame(Model = model, n = n, t(figures))
}
print_markdown(rbind(parts("chain", 100), parts("chain", 1000), parts("random", 200),
                     parts("random", 2000)), digits = 2)

largest_difference_p <- function(a, b, shuffles = 199) {
  largest <- function(swap) {
    pcor <- function(x, y) cov2cor(solve(cor(rbind(x[!swap, ], y[swap, ]))))
    max(abs(pcor(a, b) - pcor(b, a)))
  }
  shuffled <- replicate(shuffles, largest(runif(nrow(a)) < 0.5))
  (1 + sum(shuffled >= largest(logical(nrow(a))))) / (shuffles + 1)
}

# A chain of 12 in 150 subjects, measured twice with a correlation of 0.7.
paired <- function(name, change) {
  before <- 0.35 * (abs(outer(1:12, 1:12, "-")) == 1)
  rows <- function(z, pcor) {
    z %*% with(eigen(diag(12) - pcor), vectors %*% (t(vectors) / sqrt(values)))
  }
  figures <- repeated(function(seed) {
    z <- matrix(rnorm(150 * 12), 150)
    a <- rows(z, before)
    b <- rows(0.7 * z + sqrt(0.51) * rnorm(length(z)), change(before))
    table <- data.frame(rbind(a, b), time = rep(c("a", "b"), each = 150), who = 1:150)
    r <- run_precisio("compare", table, group = "time", subject = "who", threads = 1,
                      shuffles = 199)
    c(compare = r$summary$p_value, `Largest difference` = largest_difference_p(a, b)) <= 0.05
  })
  data.frame(Change = name, t(figures), check.names = FALSE)
}
print_markdown(rbind(
  paired("One edge falls to 0.1", function(pcor) replace(pcor, rbind(5:6, 6:5), 0.1)),
  paired("A new edge of 0.25", function(pcor) replace(pcor, rbind(c(2, 9), c(9, 2)), 0.25)),
  paired("Every edge 30% weaker", function(pcor) 0.7 * pcor)
), digits = 2)
