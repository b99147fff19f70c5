# Time and memory as tables grow. Needs GNU time.
# Rscript bench/scale.R sweeps    one sweep from p = 200 to 2,000, and a chain's memory
# Rscript bench/scale.R commands  every command, up to p = 174
source("bench/common.R")

# Runs a command on a simulated table, which stays on disk.
measure <- function(words, p, n, design = "--model random") {
  folder <- tempfile()
  on.exit(unlink(folder, recursive = TRUE))
  system2(precisio_command(), c("simulate", design, "-p", p, "-n", format(n, scientific = FALSE),
                                "--seed 7 -o", folder), stdout = FALSE)
  usage <- file.path(folder, "usage")
  run <- timed(system2("/usr/bin/time", c(
    "-f %M -o", usage, precisio_command(), words, file.path(folder, "data.csv"), "--quiet -o",
    file.path(folder, "out")
  ), stdout = FALSE))
  summary <- jsonlite::fromJSON(file.path(folder, "out", "summary.json"))
  data.frame(command = words, p = as.integer(p), n = as.integer(n), seconds = run$seconds,
             sampling = summary$seconds$sampling, converged = summary$converged,
             MB = as.integer(as.numeric(tail(readLines(usage), 1)) / 1024))
}

sweeps <- function() {
  sizes <- c(200, 400, 800, 1000, 2000)
  for (prior in c("mixture", "horseshoe")) {
    counts <- pmax(4, round(8e9 / sizes^3))
    runs <- do.call(rbind, Map(function(p, count) {
      measure(paste("sample --chains 1 --warmup 0 --prior", prior, "--draws", count), p, 200)
    }, sizes, counts))
    each <- runs$sampling / counts
    print_markdown(data.frame(
      prior, p = runs$p, `ms a sweep` = 1000 * each,
      `exponent from 200` = log(each / each[[1]]) / log(sizes / sizes[[1]]),
      `p^3 a nanosecond` = sizes^3 / each / 1e9, MB = runs$MB, check.names = FALSE
    ))
  }
  print_markdown(measure("sample --chains 1 --warmup 10 --draws 512", 800, 200))
}

holed <- "--model random --missing 0.05"
grouped <- "--model random --groups 2 --removed 2"

commands <- function(sizes) {
  print_markdown(do.call(rbind, Map(function(p, n) {
    rbind(
      measure("network", p, n),
      transform(measure("network", p, n, holed), command = "network, 5% missing"),
      measure("blocks", p, n),
      measure("analyze", p, n),
      measure("compare --group group", p, n, grouped)
    )
  }, sizes$p, sizes$n)), digits = 2)
}

switch(c(commandArgs(TRUE), "sweeps")[[1]],
  sweeps = sweeps(),
  commands = commands(data.frame(p = c(7, 7, 30, 30, 174, 174), n = c(30, 1e5, 15, 1e5, 49, 1e4))),
  stop("choose sweeps or commands")
)
