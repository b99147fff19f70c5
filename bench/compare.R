# Power and false discoveries of the three methods of `compare`, beside JGL with penalties by AIC.
#   Rscript bench/compare.R [REPLICATES] [METHOD,...]
# Each table is a chain of 100 variables with partial correlations 0.4, in two groups of 100 rows.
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
