# Processor seconds where most cells are drawn: 100,000 rows of 20 items, and a table of counts in
# one group and in two random halves.
#   Rscript bench/latent.R [COUNTS.csv]
source("bench/common.R")

measure <- function(table, verb, x, ...) {
  run <- run_precisio(verb, x, threads = 1, ...)
  data.frame(table, converged = run$summary$converged, processor = run$cpu_seconds)
}

set.seed(1)
items <- as.matrix(simulate_table("chain", p = 20, n = 100000)$data)
items[] <- findInterval(scale(items), c(-1, -0.3, 0.4, 1.2))
storage.mode(items) <- "integer"
print_markdown(measure("items", "network", items))
for (path in commandArgs(TRUE)) {
  counts <- read.csv(path, row.names = 1)
  halves <- cbind(counts, half = sample(rep_len(c("a", "b"), nrow(counts))))
  print_markdown(rbind(measure("one group", "network", counts),
                       measure("two groups", "compare", halves, group = "half")))
}
