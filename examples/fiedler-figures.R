# Figures 1 and 2 of Arbel, Beraha and Bystrova (2021), from the command alone.
#
#     Rscript examples/fiedler-figures.R [FOLDER]
#
# Writes fiedler-prior.png and fiedler-path.png. The command is $PRECISIO, or else on the PATH.
folder <- c(commandArgs(trailingOnly = TRUE), ".")[[1]]
blue <- "#0072B2"
orange <- "#D55E00"

precisio <- function(...) {
  output <- tempfile()
  status <- system2(Sys.getenv("PRECISIO", "precisio"), c(..., "--quiet", "-o", shQuote(output)),
                    stdout = FALSE)
  stopifnot(status == 0)
  output
}

prior_sizes <- function(blocks, delta, support, p = 15, draws = 2000) {
  output <- precisio("sample --prior fiedler --prior-only --save-draws --chains 4 -p", p,
                     "--draws", draws, "--blocks", blocks, "--delta", delta, "--support", support)
  path <- file.path(output, "draws.npy")
  file <- file(path, "rb")
  on.exit(close(file))
  seek(file, file.size(path) - 8 * p * p * 4 * draws)
  precision <- array(readBin(file, "double", p * p * 4 * draws, endian = "little"),
                     c(p, p, 4 * draws))
  abs(apply(precision, 3, function(k) cov2cor(k)[upper.tri(k)]))
}

draw_prior <- function(support, title) {
  sizes <- list(prior_sizes(4, 25, support), prior_sizes(15, 1, support),
                prior_sizes(15, 2, support))
  breaks <- seq(0, 1, by = 0.02)
  half <- sapply(sizes, function(x) hist(x, breaks, plot = FALSE)$density / 2)
  middles <- breaks[-1] - 0.01
  matplot(c(-rev(middles), middles), rbind(half[rev(seq_along(middles)), ], half), type = "l",
          lty = c(1, 2, 3), lwd = 2, col = c(orange, blue, blue), main = title,
          xlab = "Partial correlation", ylab = "Prior density")
  legend("topright", expression("Fiedler," ~ delta == 25, "Lasso," ~ delta == 1,
                                "Lasso," ~ delta == 2),
         lty = c(1, 2, 3), lwd = 2, col = c(orange, blue, blue), bty = "n")
}

draw_path <- function(table, blocks, title) {
  output <- precisio("blocks", shQuote(table), "--transform none --path --delta 150 --blocks",
                     blocks)
  path <- read.csv(file.path(output, "path.csv"))
  across <- (path$source %in% paste0("V", 1:3)) != (path$target %in% paste0("V", 1:3))
  deltas <- unique(path$delta)
  entries <- matrix(path$precision, ncol = length(deltas))
  matplot(deltas, t(entries), type = "l", lty = 1, lwd = 2, ylim = c(-0.4, 1.8), main = title,
          col = ifelse(across[seq_len(nrow(entries))], blue, orange), xlab = expression(delta),
          ylab = "Entry of the precision matrix")
  cleared <- tapply(path$precision[across] == 0, path$delta[across], all)
  abline(v = deltas[which(cleared)[1]])
}

png(file.path(folder, "fiedler-prior.png"), 1000, 400, res = 100)
par(mfrow = c(1, 2), mar = c(4, 4, 2, 1), las = 1)
draw_prior("cube", "On the whole cube")
draw_prior("definite", "On positive definite matrices")

png(file.path(folder, "fiedler-path.png"), 1000, 360, res = 110)
par(mfrow = c(1, 3), mar = c(4, 4, 2, 1), las = 1)
table <- file.path(precisio("simulate --model fiedler -p 6 -n 250"), "data.csv")
draw_path(table, 2, "Fiedler, two blocks")
draw_path(table, 3, "Fiedler, three blocks")
draw_path(table, 6, "Lasso")
graphics.off()
