# The peer for fused problems: JGL where it is installed. Otherwise a stand-in, written for these
# benchmarks from the ADMM algorithm of Danaher, Wang and Witten (2014), with JGL's defaults.

fused_peer_name <- if (requireNamespace("JGL", quietly = TRUE)) "JGL" else "ADMM in R (stand-in)"

# The covariance that JGL takes from a matrix of rows.
group_covariance <- function(rows) {
  crossprod(scale(rows, scale = FALSE)) / nrow(rows)
}

# Fuses the columns of each row with equal weights between all pairs. In sorted order the penalty
# is linear, so this is an isotonic regression, which has a formula in minima and maxima of means.
fuse_rows <- function(values, weight) {
  k <- ncol(values)
  places <- order(row(values), values)
  shifted <- t(matrix(values[places], k) - weight * (2 * seq_len(k) - k - 1))
  mean_of <- function(from, to) rowMeans(shifted[, from:to, drop = FALSE])
  fitted <- vapply(seq_len(k), function(i) {
    Reduce(pmax, lapply(1:i, function(from) Reduce(pmin, lapply(i:k, mean_of, from = from))))
  }, numeric(nrow(values)))
  values[places] <- t(fitted)
  values
}

fused_by_admm <- function(groups, lasso, fuse, tolerance = 1e-5, most = 500) {
  p <- ncol(groups[[1]])
  covariance <- vapply(groups, function(rows) c(group_covariance(rows)), numeric(p * p))
  threshold <- lasso * c(1 - diag(p))
  smooth <- sparse <- dual <- 0 * covariance
  for (iteration in seq_len(most)) {
    before <- smooth
    smooth <- apply(covariance - sparse + dual, 2, function(cells) {
      parts <- eigen(matrix(cells, p), symmetric = TRUE)
      values <- (sqrt(parts$values^2 + 4) - parts$values) / 2
      tcrossprod(parts$vectors * rep(sqrt(values), each = p))
    })
    fused <- fuse_rows(smooth + dual, fuse)
    sparse <- sign(fused) * pmax(abs(fused) - threshold, 0)
    dual <- dual + smooth - sparse
    if (sum(colSums(abs(smooth - before)) / colSums(abs(before))) < tolerance) {
      break
    }
  }
  lapply(seq_along(groups), function(k) matrix(sparse[, k], p))
}

# A precision matrix for each matrix of rows in `groups`.
fused_peer <- function(groups, lasso, fuse) {
  if (fused_peer_name == "JGL") {
    JGL::JGL(groups, "fused", lasso, fuse, return.whole.theta = TRUE)$theta
  } else {
    fused_by_admm(groups, lasso, fuse)
  }
}
