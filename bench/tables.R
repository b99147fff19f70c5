# Time to read and prepare a table, beside R's read.csv and cor, as the rows grow tenfold.
# Usage: Rscript bench/tables.R [ROWS], with 100 variables and up to ROWS (100,000) rows.
source("bench/common.R")

arguments <- commandArgs(trailingOnly = TRUE)
most_rows <- if (length(arguments) > 0) as.numeric(arguments[[1]]) else 1e5

measure <- function(rows) {
  path <- tempfile(fileext = ".csv")
  folder <- tempfile()
  on.exit(unlink(c(path, folder), recursive = TRUE))
  write.csv(round(matrix(rnorm(rows * 100), rows), 5), path, row.names = FALSE)
  # One draw, so that the whole command is little more than reading and preparing.
  words <- c("sample", path, "-o", folder, "--chains=1", "--warmup=0", "--draws=1", "--threads=1")
  ours <- system.time(status <- system2(precisio_command(), words, stdout = FALSE))[["elapsed"]]
  stopifnot(status == 0)
  peer <- system.time(cor(read.csv(path, colClasses = "numeric")))[["elapsed"]]
  data.frame(
    rows = as.integer(rows), megabytes = file.size(path) / 1e6,
    precisio_seconds = ours, r_seconds = peer, ratio = peer / ours
  )
}

set.seed(1)
print_markdown(do.call(rbind, lapply(most_rows / c(100, 10, 1), measure)))
