# The level and power of `--moderator`, beside a split at the median and mgm's moderated network.
#   Rscript bench/moderator.R [RUNS] [RUNS OF MGM]
source("bench/common.R")

arguments <- as.integer(commandArgs(trailingOnly = TRUE))
runs <- c(arguments, 100)[1]
peer_runs <- if (length(arguments) > 1) arguments[2] else 5

quick <- function(table, seed, ...) {
  run_precisio("compare", table, seed = seed, threads = 1, shuffles = 99, chains = 1, warmup = 20,
               draws = 20, ...)$summary$p_value
}
shares <- function(once) {
  rowMeans(rbind(sapply(seq_len(runs), function(seed) {
    set.seed(seed)
    once(seed) <= 0.05
  })))
}
chain <- function(n, p = 12) matrix(rnorm(n * p), n) %*% chol(0.5^abs(outer(1:p, 1:p, "-")))
items <- function(x) matrix(findInterval(x, c(0.3, 1, 1.6)), nrow(x))
counts <- function(x, depth) matrix(rpois(length(x), depth * exp(x) / rowSums(exp(x))), nrow(x))

# `make` gives the variables, with one network at every value of the moderator.
level <- function(name, make, m = function() runif(300, -1, 1), ...) {
  data.frame(`The moderator` = name, check.names = FALSE, `p <= 0.05` = shares(function(seed) {
    age <- m()
    quick(data.frame(make(age), age), seed, moderator = "age", ...)
  }))
}
visits <- function(m) {
  who <- rep(1:60, each = 5)
  data.frame(chain(300) + chain(60)[who, ] + m, who = paste0("s", who))
}
print_markdown(digits = 2, rbind(
  level("Shifts, on a curve", function(m) chain(300) + exp(m)),
  level("Spreads", function(m) chain(300) * exp(outer(m, seq(-0.3, 0.8, 0.1)))),
  level("Shifts skewed variables", function(m) exp(chain(300) + m)),
  level("Shifts items", function(m) items(chain(300) + 0.7 * m)),
  level("Spreads items", function(m) items(chain(300) * exp(0.4 * m))),
  level("Deepens counts", function(m) counts(chain(300), 500 * exp(1.6 * m + rnorm(300, 0, 0.5)))),
  level("Shifts subjects", visits, function() rep(runif(60, -1, 1), each = 5), subject = "who"),
  level("Shifts visits", visits, subject = "who")
))

# A chain of 0.3, in which some edges run from 0.3 - `change` to 0.3 + `change`.
moderated <- function(n, p, edges, change) {
  age <- runif(n, -1, 1)
  rows <- vapply(age, function(m) {
    pcor <- 0.3 * (abs(outer(1:p, 1:p, "-")) == 1)
    pcor[rbind(cbind(edges, edges + 1), cbind(edges + 1, edges))] <- 0.3 + change * m
    backsolve(chol(diag(p) - pcor), rnorm(p))
  }, numeric(p))
  data.frame(t(rows), age)
}
power <- shares(function(seed) {
  table <- moderated(300, 12, c(3, 8), 0.25)
  halves <- transform(table, age = ifelse(age > median(age), "old", "young"))
  c(`--moderator` = quick(table, seed, moderator = "age"),
    `A split at the median` = quick(halves, seed, group = "age"))
})
print_markdown(data.frame(Test = names(power), Power = power), digits = 2)

changed <- c(3, 9, 15, 21, 27)
methods <- list(
  compare = function(table) {
    found <- run_precisio("compare", table, moderator = "age", threads = 1)$differences
    cbind(match(found$source, names(table)), match(found$target, names(table)))
  },
  mgm = function(table) {
    fit <- mgm::mgm(as.matrix(table), rep("g", 31), rep(1, 31), moderators = 31, lambdaSel = "EBIC",
                    pbar = FALSE, signInfo = FALSE)
    matrix(as.integer(fit$interactions$indicator[[2]]), ncol = 3)
  }
)
if (!requireNamespace("mgm", quietly = TRUE)) methods$mgm <- NULL
print_markdown(digits = 2, do.call(rbind, lapply(names(methods), function(name) {
  figures <- rowMeans(sapply(seq_len(peer_runs), function(seed) {
    set.seed(seed)
    table <- moderated(500, 30, changed, 0.3)
    run <- timed(methods[[name]](table))
    real <- run$value[, 1] %in% changed & run$value[, 2] == run$value[, 1] + 1
    c(`True, of 5` = sum(real), False = sum(!real), `CPU seconds` = run$cpu)
  }))
  data.frame(Method = name, t(figures), check.names = FALSE)
})))
