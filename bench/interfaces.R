# Every verb's processor time on one thread, through the command, R and Python, and the cost of a
# tiny call. The command also reads and writes files; the packages start from a table in memory.
# `sampling` is the command's time in its chains, by the clock.
# Usage: Rscript bench/interfaces.R [TABLE]...
# Both packages must be installed; PYTHON names the interpreter (default: python3).
source("bench/common.R")

# Two groups of n rows, which only `compare` tells apart. Items have five levels.
tables <- list(
  small = list(p = 20, n = 100),
  large = list(p = 200, n = 250),
  missing = list(p = 100, n = 250, missing = 0.1),
  items = list(p = 25, n = 1000, items = TRUE),
  long = list(p = 30, n = 50000),
  long_missing = list(p = 30, n = 50000, missing = 0.05),
  long_items = list(p = 20, n = 50000, items = TRUE),
  wide = list(p = 2000, n = 75)
)

make_table <- function(p, n, missing = 0, items = FALSE, ...) {
  table <- precisio::simulate_data(model = "random", p = p, n = n, groups = 2, removed = 2,
                                   missing = missing, seed = 5)$data
  answer <- function(x) findInterval(x / sd(x), c(-1.2, -0.4, 0.3, 1.1)) + 1
  variables <- names(table) != "group"
  table[variables] <- lapply(table[variables], if (items) answer else signif)
  table
}

# Each verb's inputs and options. A wide result has no model to use again.
jobs_of <- function(design) {
  job <- function(inputs, ...) list(inputs = as.list(inputs), options = list(..., threads = 1))
  fit <- function(...) job("table", ..., seed = 1)
  jobs <- list(
    network = fit(),
    blocks = fit(),
    compare = fit(group = "group"),
    analyze = fit(),
    inspect = job("table"),
    stability = fit(subsamples = 10),
    solve = job("correlation", lambda = 0.3),
    sample = fit(),
    simulate = job("fit", n = 2 * design$n, seed = 1),
    predict = job(c("fit", "table")),
    plan = job("fit", n = 200, repeats = 5, seed = 1)
  )
  if (design$p > 1000) jobs[1:7] else jobs
}

python_jobs <- "
import json, sys, time, pandas, precisio
inputs = {'table': pandas.read_csv(sys.argv[1]), 'correlation': pandas.read_csv(sys.argv[2])}
for verb, job in json.loads(sys.argv[3]).items():
    options = {name.replace('lambda', 'lambda_'): x for name, x in job['options'].items()}
    start = time.process_time()
    result = getattr(precisio, verb)(*(inputs[name] for name in job['inputs']), **options)
    [result[field] for field in result]
    print(time.process_time() - start)
    inputs.setdefault('fit', result)"

python_solve <- "
import timeit, numpy, pandas, precisio
array = 0.5 ** abs(numpy.subtract.outer(range(5), range(5)))
for matrix in array, pandas.DataFrame(array):
    call = lambda: precisio.solve(matrix, lambda_=0.1).precision
    print(min(timeit.repeat(call, number=500, repeat=5)) / 500)"

run_python <- function(code, ...) {
  printed <- system2(Sys.getenv("PYTHON", "python3"), shQuote(c("-c", code, ...)), stdout = TRUE)
  scan(text = printed, quiet = TRUE)
}

through_command <- function(verb, job, paths) {
  folder <- if (verb == "network") paths$fit else tempfile()
  on.exit(if (verb != "network") unlink(folder, recursive = TRUE))
  flags <- paste0(ifelse(names(job$options) == "n", "-", "--"), names(job$options))
  words <- c(verb, paths[unlist(job$inputs)], rbind(flags, format(job$options, scientific = FALSE)))
  run <- timed(system2(precisio_command(), shQuote(c(words, "--quiet", "-o", folder)), FALSE))
  stopifnot(run$value %in% c(0, 3))
  summary <- jsonlite::fromJSON(file.path(folder, "summary.json"))
  data.frame(converged = summary$converged, sampling = summary$seconds$sampling, command = run$cpu)
}

through_r <- function(jobs, inputs) {
  renamed <- list(solve = precisio::solve_precision, sample = precisio::sample_posterior,
                  simulate = precisio::simulate_data, predict = stats::predict)
  vapply(names(jobs), function(verb) {
    call <- if (verb %in% names(renamed)) renamed[[verb]] else getExportedValue("precisio", verb)
    arguments <- c(unname(inputs[unlist(jobs[[verb]]$inputs)]), jobs[[verb]]$options, quiet = TRUE)
    run <- timed(do.call(call, arguments))
    if (verb == "network") inputs$fit <<- run$value
    run$cpu
  }, 0)
}

time_table <- function(name) {
  table <- do.call(make_table, tables[[name]])
  jobs <- jobs_of(tables[[name]])
  inputs <- list(table = table, correlation = cor(normal_scores(table[names(table) != "group"])))
  paths <- list(table = tempfile(fileext = ".csv"), correlation = write_input(inputs$correlation),
                fit = tempfile())
  on.exit(unlink(paths, recursive = TRUE))
  write.csv(table, paths$table, row.names = FALSE, na = "")
  data.frame(table = name, verb = names(jobs),
             do.call(rbind, Map(through_command, names(jobs), jobs, list(paths))),
             R = through_r(jobs, inputs),
             Python = run_python(python_jobs, paths$table, paths$correlation,
                                 jsonlite::toJSON(jobs, auto_unbox = TRUE)))
}

for (name in if (length(commandArgs(TRUE))) commandArgs(TRUE) else names(tables)) {
  print_markdown(time_table(name), digits = 2)
}

covariance <- toeplitz(0.5^(0:4))
in_r <- timed(for (i in 1:500) precisio::solve_precision(covariance, lambda = 0.1), 5)$seconds / 500
print_markdown(data.frame(`solve, p = 5` = c("R", "Python, array", "Python, DataFrame"),
                          `whole call (ms)` = 1000 * c(in_r, run_python(python_solve)),
                          check.names = FALSE))
