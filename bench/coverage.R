# Coverage of the 95% intervals where it is hard to get, and the meaning of the status `same`.
#   Rscript bench/coverage.R ITEMS.csv [RUNS]
# The truth with many weak edges is the EBICglasso network of that questionnaire.
source("bench/common.R")

arguments <- commandArgs(trailingOnly = TRUE)
runs <- as.integer(c(arguments[-1], 20)[[1]])

draw <- function(n, pcor) {
  x <- matrix(rnorm(n * ncol(pcor)), n) %*% chol(solve(diag(ncol(pcor)) - pcor))
  `colnames<-`(x, paste0("V", seq_len(ncol(pcor))))
}
chain <- function(p, value) value * (abs(outer(1:p, 1:p, "-")) == 1)
truth_at <- function(pcor, table) {
  pcor[cbind(as.integer(substring(table$source, 2)), as.integer(substring(table$target, 2)))]
}
covers <- function(lower, truth, upper) lower <= truth & truth <= upper
repeated <- function(once) {
  rowMeans(sapply(seq_len(runs), function(seed) {
    set.seed(seed)
    once()
  }), na.rm = TRUE)
}

one_group <- function(name, verb, pcor, n, missing = 0) {
  figures <- repeated(function() {
    x <- draw(n, pcor)
    r <- run_precisio(verb, replace(x, runif(length(x)) < missing, NA), threads = 1)
    real <- truth_at(pcor, r$edges)
    c(Edges = mean(covers(r$edges$lower, real, r$edges$upper)), False = mean(real == 0),
      Strengths = mean(covers(r$nodes$strength_lower, rowSums(abs(pcor)), r$nodes$strength_upper)))
  })
  data.frame(Truth = name, n = n, t(figures))
}

two_groups <- function(sizes, second) {
  truths <- list(a = chain(15, 0.35), b = chain(15, second))
  figures <- repeated(function() {
    x <- data.frame(do.call(rbind, Map(draw, sizes, truths)), group = rep(c("a", "b"), sizes))
    r <- run_precisio("compare", x, group = "group", threads = 1, shuffles = 199)
    own <- lapply(c(a = "a", b = "b"), function(g) r$edges[r$edges$group == g, ])
    covered <- Map(function(e, t) mean(covers(e$lower, truth_at(t, e), e$upper)), own, truths)
    status <- own$a$status[truth_at(truths$a, own$a) != 0]
    c(Covered = unlist(covered), Same = mean(status == "same"), Differs = mean(status == "differs"),
      Significant = r$summary$p_value <= 0.05)
  })
  data.frame(Rows = paste(sizes, collapse = " + "), Edges = paste("0.35 and", second), t(figures))
}

answers <- na.omit(read.csv(arguments[1]))
weak <- unname(suppressWarnings(qgraph::EBICglasso(cor(answers), nrow(answers))))
print_markdown(rbind(
  one_group("Many weak edges", "network", weak, 300),
  one_group("Many weak edges", "network", weak, 100),
  one_group("Many weak edges", "network", weak, 2000),
  one_group("Three chains, 40% missing", "blocks", diag(3) %x% chain(4, 0.4), 300, missing = 0.4)
), digits = 2)
print_markdown(rbind(
  two_groups(c(300, 300), 0.245), two_groups(c(2000, 100), 0.245), two_groups(c(1000, 1000), 0.245),
  two_groups(c(1000, 1000), 0.35), two_groups(c(3000, 3000), 0.35)
), digits = 2)
