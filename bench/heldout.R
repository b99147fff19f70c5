# Held-out log likelihood beside the cross-validated graphical lasso and Ledoit and Wolf's estimate.
# Every method gets the same normal scores of the table's variables, with missing cells at zero.
# Rscript bench/heldout.R TABLE.csv...
source("bench/common.R")

folds <- 4
most_rows <- 400

normal_scores <- function(path) {
  variables <- rownames(run_precisio("sample", path, warmup = 0, draws = 1)$posterior_precision)
  x <- head(as.matrix(read.csv(path, check.names = FALSE)[variables]), most_rows)
  scores <- apply(x, 2, function(v) qnorm(rank(v, na.last = "keep") / (sum(!is.na(v)) + 1)))
  replace(scores, is.na(scores), 0)
}

log_likelihood <- function(precision, x) {
  (determinant(precision)$modulus[[1]] - sum(precision * crossprod(x)) / nrow(x) -
     ncol(x) * log(2 * pi)) / 2
}

glasso_cv <- function(x) {
  fit <- function(rows, penalty) {
    weights <- penalty * (1 - diag(ncol(x)))
    glassoFast::glassoFast(crossprod(x[rows, ]) / sum(rows), weights, thr = 1e-3)$wi
  }
  fold <- seq_len(nrow(x)) %% 5
  best <- list(score = -Inf)
  for (penalty in 0.5 * 0.7^(0:14)) {
    score <- sum(sapply(0:4, function(f) log_likelihood(fit(fold != f, penalty), x[fold == f, ])))
    if (score < best$score) break
    best <- list(score = score, penalty = penalty)
  }
  fit(fold >= 0, best$penalty)
}

ledoit_wolf <- function(x) {
  sample <- crossprod(x) / nrow(x)
  target <- mean(diag(sample)) * diag(ncol(x))
  noise <- (mean(rowSums(x^2)^2) - sum(sample^2)) / nrow(x)
  share <- min(1, noise / sum((sample - target)^2))
  solve((1 - share) * sample + share * target)
}

one_fold <- function(fold, x) {
  held <- seq_len(nrow(x)) %% folds == fold
  train <- scale(x[!held, ])
  test <- scale(x[held, ], attr(train, "scaled:center"), attr(train, "scaled:scale"))
  ours <- run_precisio("network", train, transform = "none", no_checks = TRUE, threads = 1)
  glasso <- glasso_cv(train)
  estimates <- list(predictive = ours$predictive_precision, sparse = ours$precision,
                    glasso = glasso, `Ledoit-Wolf` = ledoit_wolf(train))
  c(sapply(estimates, log_likelihood, test), factors = ours$summary$hidden,
    edges = (sum(ours$precision != 0) - ncol(x)) / 2,
    `glasso's edges` = (sum(glasso != 0) - ncol(x)) / 2)
}

print_markdown(do.call(rbind, lapply(commandArgs(TRUE), function(path) {
  x <- normal_scores(path)
  scores <- do.call(rbind, lapply(seq_len(folds) - 1, one_fold, x))
  data.frame(table = basename(path), n = nrow(x), p = ncol(x), t(round(colMeans(scores), 2)),
             check.names = FALSE)
})), digits = 5)
