# The figures of "Sparse estimates from dense precision matrix posteriors", on the two simulated
# studies, from the command alone.
#
#     Rscript examples/sparse-figures.R [FOLDER]
#
# Writes sparse-rules.png, sparse-acids.png and sparse-volatiles.png, and prints the figures that
# docs/estimate.md quotes.
script <- sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE))
source(file.path(dirname(script), "figures-common.R"))
study <- function(name) file.path(dirname(script), paste0("simulated_", name, ".csv"))

as_published <- function(command, name, ...) {
  precisio(command, shQuote(study(name)), "--prior adaptive --transform none", ...)
}

draw_rules <- function(path, title, ...) {
  rules <- c("credible", "pcor", "ratio", "lasso")
  colours <- c(orange, "#332288", "#44AA99", "#999933")
  plot(fit ~ edges, path, type = "n", xlab = "Edges", ylab = "Expected fit", main = title, ...)
  rect(par("usr")[1], path$floor[1], par("usr")[2], path$best[1], col = "#D7E9F7", border = NA)
  for (k in 4:1) {
    steps <- path[path$rule == rules[k], ]
    lines(fit ~ edges, steps[order(steps$edges), ], type = "o", pch = c(17, 1, 3, 0)[k],
          col = colours[k])
  }
  legend("bottomright", rules, col = colours, pch = c(17, 1, 3, 0), lty = 1, bty = "n")
  box()
}

draw_acids <- function(edges, title) {
  angle <- pi / 2 - 2 * pi * (0:6) / 7
  at <- cbind(cos(angle), sin(angle))
  rownames(at) <- paste0("acid_", 1:7)
  from <- at[edges$source, , drop = FALSE]
  to <- at[edges$target, , drop = FALSE]
  plot(1.15 * at, type = "n", asp = 1, axes = FALSE, ann = FALSE)
  title(title)
  segments(from[, 1], from[, 2], to[, 1], to[, 2], lwd = 0.5 + 8 * edges$weight,
           col = ifelse(edges$pcor > 0, blue, orange))
  middles <- (from + to) / 2
  rect(middles[, 1] - 0.19, middles[, 2] - 0.08, middles[, 1] + 0.19, middles[, 2] + 0.08,
       col = "white", border = NA)
  text(middles, labels = sprintf("%.2f", edges$pcor), cex = 0.85)
  points(at, pch = 21, bg = "grey90", cex = 2.8)
  text(at, labels = 1:7)
}

draw_differences <- function(output, title) {
  found <- read_result(output, "differences")
  truth <- read.csv(study("volatiles_truth"))
  true <- paste(found$source, found$target) %in% paste(truth$source, truth$target)
  cat(sprintf("%s: %d differences, with %d of the %d true ones\n", title, nrow(found), sum(true),
              nrow(truth)))
  plot(NULL, xlim = c(-0.7, 0.7), ylim = c(-0.7, 0.7), main = title,
       xlab = paste("Partial correlation,", found$group_a[1]),
       ylab = paste("Partial correlation,", found$group_b[1]))
  abline(0, 1, col = "grey70")
  points(found$pcor_a[!true], found$pcor_b[!true], col = blue)
  points(found$pcor_a[true], found$pcor_b[true], col = orange, pch = 19)
  legend("topleft", paste(c(sum(true), sum(!true)), c("true", "false")), col = c(orange, blue),
         pch = c(19, 1), bty = "n")
}

start_figure("sparse-rules", 2, 420)
path <- read_result(as_published("network", "volatiles", "--where group=control --rule all",
                                 "--select sparsest"), "path")
inside <- path[as.logical(path$inside), ]
sparsest <- tapply(inside$edges, inside$rule, min)
print(sparsest)
draw_rules(path, "The four rules")
draw_rules(path, "Where they enter the envelope", xlim = range(sparsest) * c(0.7, 1.3),
           ylim = path$floor[1] + c(-1, 1) * (path$best[1] - path$floor[1]))

start_figure("sparse-acids", 4, 280, c(0, 0, 2, 0))
starts <- read_result(as_published("network", "acids", "--group group --select sparsest",
                                   "--envelope 0.6"), "edges")
for (group in unique(starts$group)) draw_acids(starts[starts$group == group, ], group)
fused <- as_published("compare", "acids", "--group group --method fused")
stopifnot(nrow(read_result(fused, "differences")) == 0)
consensus <- read_result(fused, "edges")
draw_acids(consensus[consensus$group == "A", ], "Consensus")

start_figure("sparse-volatiles", 2, 480)
draw_differences(as_published("compare", "volatiles", "--group group --method fused"),
                 "The paper's method")
draw_differences(precisio("compare", shQuote(study("volatiles")), "--group group"),
                 "The default method")
graphics.off()
