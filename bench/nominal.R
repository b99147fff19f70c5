# Nominal variables beside mgm, on simulated tables and on any real one.
# Rscript bench/nominal.R [REPLICATES [TABLE NOMINAL,NOMINAL,...]]
source("bench/common.R")

arguments <- commandArgs(TRUE)
replicates <- as.integer(c(arguments, 5)[[1]])

# A conditional Gaussian model, drawn exactly: a chain of measurements, and nominal variables that
# each move three of them, each in a pattern of its own. The first two are also tied directly.
design <- function(n, p, sizes, strength = 0.35) {
  precision <- diag(p)
  precision[abs(row(precision) - col(precision)) == 1] <- -0.3
  covariance <- solve(precision)
  cells <- as.matrix(expand.grid(lapply(sizes, seq_len)))
  truth <- matrix(FALSE, p + length(sizes), p + length(sizes))
  truth[1:p, 1:p] <- precision != 0
  pulls <- matrix(0, nrow(cells), p)
  log_odds <- numeric(nrow(cells))
  for (a in seq_along(sizes)) {
    log_odds <- log_odds + rnorm(sizes[a], sd = 0.4)[cells[, a]]
    for (j in sample(p, 3)) {
      pulls[, j] <- pulls[, j] + strength * scale(rnorm(sizes[a]))[cells[, a]]
      truth[j, p + a] <- TRUE
    }
  }
  if (length(sizes) > 1) {
    log_odds <- log_odds + 1.2 * (cells[, 1] == cells[, 2])
    truth[p + 1, p + 2] <- TRUE
  }
  means <- pulls %*% covariance
  drawn <- sample(nrow(cells), n, TRUE, exp(log_odds + rowSums(means * pulls) / 2))
  x <- means[drawn, ] + matrix(rnorm(n * p), n) %*% chol(covariance)
  table <- data.frame(x, cells[drawn, , drop = FALSE])
  names(table) <- c(paste0("x", 1:p), paste0("c", seq_along(sizes)))
  list(table = table, truth = truth, nominal = names(table)[-(1:p)])
}

ours <- function(table, nominal, ...) {
  fit <- run_precisio("network", table, nominal = nominal, ..., threads = 1)
  list(found = fit$network != 0, cpu = fit$cpu_seconds)
}

peer <- function(table, nominal, ...) {
  coded <- names(table) %in% nominal
  levels <- ifelse(coded, lengths(lapply(table, unique)), 1)
  run <- timed(suppressMessages(suppressWarnings(mgm::mgm(
    as.matrix(table), ifelse(coded, "c", "g"), levels, ..., pbar = FALSE, signInfo = FALSE
  ))))
  list(found = run$value$pairwise$wadj != 0, cpu = run$cpu)
}

measure <- function(n, p, sizes) {
  set.seed(n + p)
  runs <- replicate(replicates, {
    repeat { # mgm refuses a category with under 2 rows in a fold
      d <- design(n, p, sizes)
      if (min(unlist(Map(tabulate, d$table[d$nominal], sizes))) > 4) break
    }
    pairs <- upper.tri(d$truth)
    tied <- pairs & col(d$truth) > p
    fits <- list(ours(d$table, d$nominal), peer(d$table, d$nominal),
                 peer(d$table, d$nominal, lambdaSel = "EBIC"))
    vapply(fits, function(fit) {
      c(matthews(fit$found, d$truth), mean(fit$found[tied & d$truth]),
        sum(fit$found[tied & !d$truth]), sum(fit$found[pairs & !tied & !d$truth]), fit$cpu)
    }, numeric(5))
  })
  means <- t(apply(runs, 1:2, mean))
  colnames(means) <- c("Matthews", "Nominal edges found", "False ones", "Other false", "Seconds")
  data.frame(n, p, Categories = toString(sizes), Method = c("Precisio", "mgm", "mgm, EBIC"), means,
             check.names = FALSE)
}

print_markdown(rbind(measure(200, 10, c(3, 4)), measure(500, 10, 8), measure(1000, 15, c(3, 4, 5)),
                     measure(120, 40, 4)), digits = 2)

if (length(arguments) > 2) {
  table <- read.csv(arguments[2], check.names = FALSE)
  nominal <- strsplit(arguments[3], ",")[[1]]
  fits <- list(ours(table, nominal), peer(table, nominal))
  print_markdown(data.frame(Method = c("Precisio", "mgm"),
                            Edges = vapply(fits, function(f) sum(f$found[upper.tri(f$found)]), 0),
                            Seconds = vapply(fits, `[[`, 0, "cpu")), digits = 2)
}
