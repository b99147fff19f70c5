# Survey weights: the coverage of the population's edges under informative sampling, and how often
# two samples of one population are said to differ. Rscript bench/weights.R [REPLICATES]
source("bench/common.R")

replicates <- as.integer(c(commandArgs(TRUE), 20)[[1]])
p <- 10
precision <- diag(p)
for (j in setdiff(seq_len(p - 1), 5)) {
  precision[j, j + 1] <- precision[j + 1, j] <- -0.3
}
truth <- diag(p) - precision
root <- chol(cov2cor(solve(precision)))

# Each gives the rows' relative chances to be sampled.
designs <- list(
  `Equal chances` = function(x) rep(1, nrow(x)),
  `Unrelated to the variables` = function(x) exp(rnorm(nrow(x), sd = 0.7)),
  `High in two variables` = function(x) ifelse(x[, 1] + x[, 6] > 0.5, 8, 1),
  `Two neighbours agree` = function(x) ifelse(x[, 2] * x[, 3] > 0, 5, 1),
  `Central in two neighbours` = function(x) ifelse(abs(x[, 2]) + abs(x[, 3]) < 2, 5, 1)
)

survey <- function(design, n, items = FALSE) {
  x <- matrix(rnorm(40 * n * p), ncol = p, dimnames = list(NULL, paste0("x", 1:p))) %*% root
  chance <- design(x)
  rows <- sample(nrow(x), n, replace = TRUE, prob = chance)
  x <- if (items) apply(x[rows, ], 2, findInterval, c(-1, -0.2, 0.5, 1.3)) else x[rows, ]
  data.frame(x, w = 1 / chance[rows])
}

score <- function(fit) {
  real <- truth[cbind(match(fit$pairs$source, fit$nodes$name),
                      match(fit$pairs$target, fit$nodes$name))]
  covered <- (fit$pairs$lower <= real & real <= fit$pairs$upper)[real != 0]
  c(sum(fit$pairs$evidence == "present" & real == 0), covered)
}

measure <- function(name, items) {
  set.seed(1)
  runs <- replicate(replicates, {
    table <- survey(designs[[name]], 1000, items)
    fit <- function(...) score(run_precisio("network", table, ..., draws = 200, threads = 1))
    cbind(fit(weights = "w"), fit(drop = "w"))
  })
  means <- apply(runs, 1:2, mean)
  data.frame(Sampling = name, Items = items, Covered = mean(means[-1, 1]),
             `Worst edge` = min(means[-1, 1]), `False edges` = means[1, 1],
             `Unweighted: worst edge` = min(means[-1, 2]), `False edges` = means[1, 2],
             check.names = FALSE)
}

alarms <- function(one, other) {
  set.seed(2)
  runs <- replicate(replicates, {
    table <- rbind(cbind(survey(designs[[one]], 300), g = "a"),
                   cbind(survey(designs[[other]], 900), g = "b"))
    test <- function(...) {
      run_precisio("compare", table, group = "g", ..., chains = 2, warmup = 50, draws = 100,
                   shuffles = 99, threads = 1)$summary$p_value <= 0.05
    }
    c(test(weights = "w"), test(drop = "w"))
  })
  data.frame(`300 rows` = one, `900 rows` = other, `Said to differ` = mean(runs[1, ]),
             Unweighted = mean(runs[2, ]), check.names = FALSE)
}

print_markdown(rbind(do.call(rbind, lapply(names(designs)[-1], measure, FALSE)),
                     measure(names(designs)[3], TRUE)), digits = 2)
print_markdown(do.call(rbind, Map(alarms, names(designs)[c(3, 4, 5)], names(designs)[c(3, 1, 1)])),
               digits = 2)
