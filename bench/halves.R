# How often random halves of real tables are said to differ.
#   Rscript bench/halves.R [SPLITS OF EACH] [FOLDER OF CSV FILES]
# Without a folder, the tables are those of bench/corpus-tables.R. A long one gives 300 of its rows.
source("bench/common.R")
source("bench/corpus-tables.R")

arguments <- commandArgs(trailingOnly = TRUE)
splits <- if (length(arguments) > 0) as.integer(arguments[1]) else 4
paths <- if (length(arguments) > 1) {
  list.files(arguments[2], "\\.csv$", full.names = TRUE)
} else {
  write_corpus(tempfile("corpus"))
}

# The level does not rest on the posterior, so the chain is short.
split_once <- function(table, seed) {
  set.seed(seed)
  table <- table[sample(nrow(table), min(nrow(table), 300)), ]
  table$half <- sample(rep_len(c("a", "b"), nrow(table)))
  input <- write_input(table)
  folder <- tempfile("halves")
  on.exit(unlink(c(input, folder), recursive = TRUE))
  status <- system2(precisio_command(), stdout = FALSE, stderr = FALSE, c(
    "compare", input, "--group half --threads 1 --chains 1 --warmup 10 --draws 20 --shuffles 99",
    "--seed", seed, "-o", folder
  ))
  if (!status %in% c(0, 3)) {
    return(data.frame(status = status, p = NA, rows = NA, items = NA, counts = NA, skewed = NA))
  }
  summary <- jsonlite::fromJSON(file.path(folder, "summary.json"))
  columns <- read.csv(file.path(folder, "columns.csv"))
  data.frame(status = status, p = summary$p_value, rows = summary$n,
             items = any(columns$kind %in% c("ordinal", "binary")),
             counts = any(columns$kind %in% "count"),
             skewed = any(columns$kind %in% "continuous" & columns$transform %in% "rank"))
}

runs <- do.call(rbind, lapply(seq_along(paths), function(k) {
  table <- read.csv(paths[[k]], row.names = 1, check.names = FALSE)
  own <- do.call(rbind, lapply(k * splits + seq_len(splits), split_once, table = table))
  if (!all(own$status %in% c(0, 2, 3))) message("Failed: ", paths[[k]])
  own
}))
cat(sum(runs$status == 2), "splits were refused, and", sum(!runs$status %in% c(0, 2, 3)),
    "failed.\n\n")
runs <- runs[!is.na(runs$p), ]
kinds <- list(All = rep(TRUE, nrow(runs)), `Under 40 rows` = runs$rows < 40, Skewed = runs$skewed,
              Counts = runs$counts, Items = runs$items)
print_markdown(data.frame(
  Tables = names(kinds), Splits = vapply(kinds, sum, 0),
  `p <= 0.05` = vapply(kinds, function(kind) mean(runs$p[kind] <= 0.05), 0), check.names = FALSE
), digits = 2)
