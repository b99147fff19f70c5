# Time to read and prepare a table, beside R's read.csv, as the rows and then the variables grow.
# Usage: Rscript bench/tables.R [ROWS], with up to ROWS (100,000) rows.
source("bench/common.R")

arguments <- commandArgs(trailingOnly = TRUE)
most_rows <- if (length(arguments) > 0) as.numeric(arguments[[1]]) else 1e5

# Both sides end with the correlations of the 100 variables that vary most.
read_in_r <- function(path) {
  x <- read.csv(path, colClasses = "numeric")
  cor(x[order(-vapply(x, var, 0))[1:100]])
}

measure <- function(rows, variables) {
  path <- tempfile(fileext = ".csv")
  folder <- tempfile()
  on.exit(unlink(c(path, folder), recursive = TRUE))
  write.csv(round(matrix(rnorm(rows * variables), rows), 5), path, row.names = FALSE)
  # One draw, so that the whole command is little more than reading and preparing.
  words <- c("sample", path, "-o", folder, "--top=100", "--chains=1", "--warmup=0", "--draws=1",
             "--threads=1")
  ours <- system.time(status <- system2(precisio_command(), words, stdout = FALSE))
  stopifnot(status == 0)
  ours <- ours[["user.child"]] + ours[["sys.child"]]
  peer <- sum(system.time(read_in_r(path))[c("user.self", "sys.self")])
  data.frame(
    rows = as.integer(rows), variables = as.integer(variables), megabytes = file.size(path) / 1e6,
    precisio_seconds = ours, r_seconds = peer, ratio = peer / ours
  )
}

set.seed(1)
sizes <- data.frame(rows = c(most_rows / c(100, 10, 1), 200, 200),
                    variables = c(100, 100, 100, 2000, 20000))
print_markdown(do.call(rbind, Map(measure, sizes$rows, sizes$variables)))
