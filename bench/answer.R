# Processor time to a converged default `network` on real tables, beside BDgraph's pseudo-likelihood
# sampler, and how well two seeds agree.
#   Rscript bench/answer.R TABLE.csv[:COLUMN=V1,V2]...
# If PRECISIO_BEFORE names another build of the command, that is timed too.
source("bench/common.R")

seeds <- 2

agreement <- function(one, two) {
  both <- merge(one$edges, two$edges, by = c("source", "target"))
  c(shared = nrow(both) / (nrow(one$edges) + nrow(two$edges) - nrow(both)),
    rms = sqrt(mean((both$probability.x - both$probability.y)^2)))
}

measure <- function(argument) {
  parts <- strsplit(argument, ":")[[1]]
  where <- if (length(parts) > 1) parts[2]
  run <- function(seed) run_precisio("network", parts[1], where = where, seed = seed)
  results <- lapply(seq_len(seeds), run)
  pairs <- combn(seeds, 2, function(k) agreement(results[[k[1]]], results[[k[2]]]))
  x <- normal_scores(read_variables(parts[1], results[[1]]$nodes$name, where))
  peer <- timed(bdgraph_edges(x))
  before <- Sys.getenv("PRECISIO_BEFORE")
  data.frame(
    Table = basename(parts[1]), n = nrow(x), p = ncol(x), Hidden = results[[1]]$summary$hidden,
    Edges = nrow(results[[1]]$edges), Seconds = mean(vapply(results, `[[`, 0, "cpu_seconds")),
    BDgraph = peer$cpu,
    Before = if (nzchar(before)) {
      run_precisio("network", parts[1], where = where, command = before)$cpu_seconds
    } else {
      NA
    },
    Shared = mean(pairs[1, ]), `Least shared` = min(pairs[1, ]), RMS = mean(pairs[2, ]),
    Converged = all(vapply(results, function(r) r$summary$converged, TRUE)), check.names = FALSE
  )
}

print_markdown(do.call(rbind, lapply(commandArgs(TRUE), measure)), digits = 2)
