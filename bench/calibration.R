# How often `compare` finds differences where there are none.
#   Rscript bench/calibration.R [RUNS] [TABLE GROUP_COLUMN]...
# With tables, their group labels are shuffled. Without, the data are Gaussian.
source("bench/common.R")

arguments <- commandArgs(trailingOnly = TRUE)
runs <- if (length(arguments) > 0) as.integer(arguments[1]) else 40

# `make` gives a table with no differences for each seed.
calibrate <- function(name, group, make, ...) {
  summaries <- lapply(seq_len(runs), function(seed) {
    set.seed(seed)
    run_precisio("compare", make(seed), group = group, seed = seed, ...)$summary
  })
  field <- function(key) vapply(summaries, function(summary) as.numeric(summary[[key]]), 0)
  p <- field("p_value")
  data.frame(
    Data = name, Runs = runs, `Any difference` = mean(field("differences") > 0),
    `p <= 0.05` = mean(p <= 0.05), `p <= 0.1` = mean(p <= 0.1), `p <= 0.25` = mean(p <= 0.25),
    `p <= 0.5` = mean(p <= 0.5), check.names = FALSE
  )
}

# To save time there are 19 shuffles, and short main chains. Those have no part in the p-value, and
# no difference is declared unless that is at most 0.1.
shuffled <- function(path, group) {
  table <- read.csv(path, check.names = FALSE)
  table <- table[!is.na(table[[group]]), ]
  calibrate(paste(basename(path), "shuffled"), group, function(seed) {
    table[[group]] <- sample(table[[group]])
    table
  }, chains = 1, warmup = 100, draws = 300, shuffles = 19)
}

# Every group has the same network, and means and scales of its own.
gaussian <- function(model, p, sizes) {
  name <- sprintf("%s, p = %d, %s rows", model, p, paste(sizes, collapse = " + "))
  calibrate(name, "group", function(seed) {
    values <- as.matrix(simulate_table(model, p = p, n = sum(sizes), seed = seed)$data)
    group <- rep(seq_along(sizes), sizes)
    by_group <- function(sd) matrix(rnorm(length(sizes) * p, sd = sd), ncol = p)[group, ]
    data.frame(values * exp(by_group(1)) + by_group(3), group = paste0("g", group))
  })
}

rows <- if (length(arguments) > 1) {
  tables <- matrix(arguments[-1], nrow = 2)
  Map(shuffled, tables[1, ], tables[2, ])
} else {
  list(
    gaussian("ar1", 10, c(6, 6)),
    gaussian("noise", 30, c(6, 6)),
    gaussian("ar1", 30, c(10, 60)),
    gaussian("chain", 30, c(100, 100)),
    gaussian("ar2", 10, c(30, 30, 30, 30, 30))
  )
}
print_markdown(do.call(rbind, rows), digits = 2)
