# The time through R and Python beside the command's, and the cost of a tiny call.
# Usage: Rscript bench/interfaces.R [REPEATS]
# Both packages must be installed; PYTHON names the interpreter (default: python3).
source("bench/common.R")

repeats <- as.integer(c(commandArgs(TRUE), 5)[1])

# Prints the least seconds of a call, and of the part of it that the core spent sampling.
python_sample <- "
import sys, time, pandas, precisio
table, runs = pandas.read_csv(sys.argv[1]), []
for _ in range(int(sys.argv[3])):
    start = time.perf_counter()
    fit = precisio.sample(table, chains=2, warmup=100, draws=int(sys.argv[2]), threads=1)
    fit.posterior_precision
    runs.append((time.perf_counter() - start, fit.summary['seconds']['sampling']))
print(*map(min, zip(*runs)))"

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

least <- function(run) {
  apply(replicate(repeats, run()), 1, min)
}

time_sampling <- function(p, n, draws) {
  table <- simulate_table("ar1", p = p, n = n)$data
  path <- write_input(table)
  options <- list(chains = 2, warmup = 100, draws = draws, threads = 1, seed = 1)
  seconds <- rbind(
    least(function() {
      fit <- do.call(run_precisio, c(list("sample", path), options))
      c(fit$wall_seconds, fit$summary$seconds$sampling)
    }),
    least(function() {
      run <- timed(do.call(precisio::sample_posterior, c(list(table, quiet = TRUE), options)))
      c(run$seconds, run$value$summary$seconds$sampling)
    }),
    run_python(python_sample, path, draws, repeats)
  )
  data.frame(p = as.integer(p), n = as.integer(n), through = c("command", "R", "Python"),
             `whole call (s)` = seconds[, 1], `sampling (s)` = seconds[, 2],
             `sampling / command's` = seconds[, 2] / seconds[1, 2], check.names = FALSE)
}

print_markdown(do.call(rbind, Map(time_sampling, p = c(10, 100, 300), n = c(100, 200, 5000),
                                  draws = c(20000, 1000, 100))))

covariance <- toeplitz(0.5^(0:4))
in_r <- timed(for (i in 1:500) precisio::solve_precision(covariance, lambda = 0.1), 5)$seconds / 500
print_markdown(data.frame(`solve, p = 5` = c("R", "Python, array", "Python, DataFrame"),
                          `whole call (ms)` = 1000 * c(in_r, run_python(python_solve)),
                          check.names = FALSE))
