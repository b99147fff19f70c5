# The memory that each verb says it needs, beside its real peak. Each job is run under `ulimit -v`,
# which is raised to what a refusal names until the job is done. Needs GNU time.
# Usage: Rscript bench/memory.R [JOB]...
source("bench/common.R")

folder <- tempfile()
run_within <- function(words, gigabytes) {
  usage <- tempfile()
  line <- paste("ulimit -v", round(gigabytes * 1e9 / 1024) + 1, "; /usr/bin/time -f '%M %U %S' -o",
                usage, precisio_command(), words, "-o", file.path(folder, "out"), "2>&1 >/dev/null")
  said <- paste(suppressWarnings(system(line, intern = TRUE)), collapse = " ")
  used <- scan(text = tail(readLines(usage), 1), quiet = TRUE)
  list(said = said, resident = used[1] * 1024 / 1e9, seconds = used[2] + used[3])
}

# `reserved` is what the program and its BLAS map before any work, and hardly touch.
measure <- function(words, reserved = 0.23) {
  limit <- reserved + 0.02
  figures <- character()
  latest <- 0
  repeat {
    run <- run_within(words, limit)
    need <- regmatches(run$said, regexec("needs (about|at least) ([0-9.]+) GB", run$said))[[1]]
    if (length(need) == 0) break
    limit <- as.numeric(need[3])
    figures <- c(figures, if (need[2] == "about") need[3])
    latest <- max(latest, run$seconds)
  }
  data.frame(`said (GB)` = toString(figures), `by (s)` = latest, `less reserved` = limit - reserved,
             `peak (GB)` = run$resident, outcome = if (nzchar(run$said)) run$said else "done",
             check.names = FALSE)
}

# The folder of a simulated table with its truth.
made <- function(options) {
  path <- file.path(folder, make.names(options))
  system(paste(precisio_command(), "simulate --model random", options, "-o", path, ">/dev/null"))
  path
}
table_of <- function(options) file.path(made(options), "data.csv")
fit_of <- function(options) {
  path <- file.path(folder, "fit")
  system(paste(precisio_command(), "network", table_of(options), "-o", path, ">/dev/null"))
  path
}

in_groups <- "--group group --shuffles 19"
jobs <- alist(
  wide = c("analyze", table_of("-p 3000 -n 200")),
  wide_compare = c("compare", table_of("-p 2000 -n 200 --groups 2"), in_groups),
  wide_missing = c("network", table_of("-p 1500 -n 800 --missing 0.02")),
  exact = c("analyze --exact", table_of("-p 700 -n 300")),
  exact_compare = c("compare", table_of("-p 300 -n 200 --groups 3"), in_groups),
  sample = c("sample", table_of("-p 500 -n 300")),
  long = c("blocks", table_of("-p 100 -n 100000")),
  long_missing = c("network", table_of("-p 100 -n 100000 --missing 0.05")),
  long_compare = c("compare", table_of("-p 30 -n 100000 --groups 2"), in_groups),
  solve = c("solve --lambda 0.1", file.path(made("-p 2000 -n 10"), "precision.csv")),
  simulate = "simulate --model random -p 2000 -n 10000",
  predict = c("predict", fit_of("-p 100 -n 500"), table_of("-p 100 -n 100000 --missing 0.3")),
  plan = c("plan", fit_of("-p 100 -n 500"), "-n 100,100000 --repeats 2")
)
dir.create(folder)
chosen <- if (length(commandArgs(TRUE))) commandArgs(TRUE) else names(jobs)
print_markdown(do.call(rbind, lapply(chosen, function(job) {
  cbind(job, measure(paste(eval(jobs[[job]]), collapse = " ")))
})), digits = 2)
