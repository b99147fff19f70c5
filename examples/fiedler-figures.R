# Figures 1 and 2 of Arbel, Beraha and Bystrova (2021), from the command alone.
#
#     Rscript examples/fiedler-figures.R [FOLDER]
#
# Writes fiedler-prior.png and fiedler-path.png, and prints the figures that docs/fiedler.md quotes.
script <- sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE))
source(file.path(dirname(script), "figures-common.R"))

# The sizes of the partial correlations under a prior, with a column for each chain.
prior_sizes <- function(options, p = 15, draws = 10000) {
  output <- precisio("sample --prior-only --save-draws --chains 4 -p", p, "--draws", draws, options)
  path <- file.path(output, "draws.npy")
  count <- p * p * 4 * draws
  file <- file(path, "rb")
  on.exit(close(file))
  seek(file, file.size(path) - 8 * count)
  precision <- matrix(readBin(file, "double", count, endian = "little"), p * p)
  scale <- sqrt(precision[diag(p) == 1, ])
  pairs <- which(upper.tri(diag(p)), arr.ind = TRUE)
  pcor <- precision[upper.tri(diag(p)), ] / (scale[pairs[, 1], ] * scale[pairs[, 2], ])
  matrix(abs(pcor), ncol = 4)
}

draw_priors <- function() {
  fiedler <- "--prior fiedler --blocks 4 --delta 25"
  sizes <- lapply(c("Fiedler, on the cube" = paste(fiedler, "--support cube"),
                    "Fiedler, positive definite" = fiedler,
                    "Wang's lasso, \u03bb = 1" = "--prior lasso --lambda 1",
                    "Wang's lasso, \u03bb = 2" = "--prior lasso --lambda 2 --seed 2"), prior_sizes)
  share <- function(test) sapply(sizes, function(x) 100 * colMeans(test(x)))
  tails <- share(function(x) x > 0.5)
  print(round(cbind("under 0.02, %" = colMeans(share(function(x) x < 0.02)),
                    "over 0.5, %" = colMeans(tails), "its error" = apply(tails, 2, sd) / 2), 2))
  breaks <- seq(0, 1, by = 0.02)
  half <- sapply(sizes, function(x) hist(x, breaks, plot = FALSE)$density / 2)
  middles <- breaks[-1] - 0.01
  style <- list(lty = c(2, 1, 1, 3), lwd = 2, col = c(orange, orange, blue, "black"))
  draw <- function(...) do.call(matplot, c(list(..., type = "l", ylab = "Prior density"), style))
  draw(c(-rev(middles), middles), rbind(half[rev(seq_along(middles)), ], half),
       xlab = "Partial correlation", main = "The priors")
  draw(middles, replace(half, half == 0, NA), log = "y", ylim = c(1e-3, max(half)), yaxt = "n",
       xlab = "Size of the partial correlation", main = "Their tails")
  axis(2, 10^(-3:1), 10^(-3:1))
  do.call(legend, c(list("bottomleft", names(sizes), bty = "n"), style))
}

# `entries` has a column for each penalty, and a row for each pair of the six variables.
draw_path <- function(penalties, entries, title, symbol) {
  across <- outer(1:6 <= 3, 1:6 <= 3, "!=")[upper.tri(diag(6))]
  matplot(penalties, t(entries), type = "l", lty = 1, lwd = 2, ylim = c(-0.4, 1.8), main = title,
          col = ifelse(across, blue, orange), xlab = symbol, ylab = "Entry of the precision matrix")
  cleared <- which(colSums(entries[across, ] != 0) == 0)[1]
  abline(v = penalties[cleared])
  cat(sprintf("%s: zero from %g on, where the true edges average %.2f\n", title, penalties[cleared],
              mean(entries[!across, cleared])))
}

draw_fiedler_path <- function(table, blocks, title) {
  output <- precisio("blocks", shQuote(table), "--transform none --path --delta 150 --blocks",
                     blocks)
  path <- read_result(output, "path")
  path <- path[order(path$delta, path$target, path$source), ]
  deltas <- unique(path$delta)
  draw_path(deltas, matrix(path$precision, ncol = length(deltas)), title, expression(delta))
}

# The mode under Wang's prior is the graphical lasso with the penalty lambda / n on every entry.
draw_lasso_path <- function(table, lambdas = seq(0, 30, 0.5)) {
  rows <- read.csv(table)
  covariance <- tempfile(fileext = ".csv")
  write.csv(cov(rows), covariance)
  entries <- sapply(lambdas, function(lambda) {
    output <- precisio("solve", shQuote(covariance), "--penalize-diagonal --weights", nrow(rows),
                       "--lambda", lambda)
    read_result(output, "precision", row.names = 1)[upper.tri(diag(6))]
  })
  draw_path(lambdas, entries, "Graphical lasso", expression(lambda))
}

start_figure("fiedler-prior", 2, 420)
draw_priors()

start_figure("fiedler-path", 3, 380)
table <- file.path(precisio("simulate --model fiedler -p 6 -n 250"), "data.csv")
draw_fiedler_path(table, 2, "Fiedler, two blocks")
draw_fiedler_path(table, 3, "Fiedler, three blocks")
draw_lasso_path(table)
graphics.off()
