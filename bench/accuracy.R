# Edge recovery of the default `network` beside BDgraph's pseudo-likelihood sampler, edges on noise,
# false discoveries, the coverage of the 95% intervals, and agreement between seeds.
# Rscript bench/accuracy.R [first seed, default 100]
source("bench/common.R")

first_seed <- as.integer(c(commandArgs(TRUE), 100)[[1]])
sizes <- data.frame(p = c(30, 30, 30, 100, 100, 200), n = c(15, 50, 120, 25, 400, 50))
models <- c("chain", "ar1", "ar2", "band", "circle", "grid", "hub", "tree", "random", "noise")
designs <- merge(data.frame(model = models), sizes)

measure <- function(row) {
  design <- designs[row, ]
  set.seed(first_seed + row)
  truth <- simulate_table(design$model, p = design$p, n = design$n, seed = first_seed + row)
  ours <- run_precisio("network", truth$data, threads = 1)
  peer <- timed(bdgraph_edges(as.matrix(truth$data)))
  real <- truth$pcor[cbind(ours$edges$source, ours$edges$target)]
  strength <- rowSums(abs(truth$pcor)) - 1
  again <- if (design$p <= 100) run_precisio("network", truth$data, threads = 1, seed = 2) else ours
  chosen <- ours$path[as.logical(ours$path$selected), ]
  cbind(design, data.frame(
    precisio = matthews(ours$network, truth$pcor), bdgraph = matthews(peer$value, truth$pcor),
    edges = nrow(ours$edges), peer_edges = sum(peer$value) / 2,
    false = sum(real == 0), strengths = mean(ours$nodes$strength_lower <= strength &
                                               strength <= ours$nodes$strength_upper),
    covered = sum(ours$edges$lower <= real & real <= ours$edges$upper),
    shared = (sum(ours$network != 0 & again$network != 0) - design$p) / 2,
    listed = (nrow(ours$edges) + nrow(again$edges)) / 2,
    sound = ours$summary$converged && chosen$fit >= chosen$floor,
    seconds = ours$cpu_seconds, peer_seconds = peer$cpu
  ))
}

runs <- do.call(rbind, parallel::mclapply(seq_len(nrow(designs)), measure, mc.cores = 2))
graphs <- runs[runs$model != "noise", ]
print_markdown(aggregate(cbind(precisio, bdgraph) ~ model, graphs, mean), digits = 2)
print_markdown(aggregate(cbind(precisio, bdgraph, strengths, seconds, peer_seconds) ~ n + p,
                         graphs, mean), 2)
print_markdown(runs[runs$model == "noise", c("p", "n", "edges", "peer_edges")])
rates <- graphs$false / pmax(graphs$edges, 1)
twice <- graphs[graphs$p <= 100, ]
ample <- graphs[graphs$n >= 4 * graphs$p, ]
print_markdown(data.frame(
  figure = c(
    "mean Matthews correlation", "the same for BDgraph", "coverage of selected edges",
    "the same at n = 4p", "edges shared by two seeds", "converged and inside the envelope",
    "mean false discovery rate", "the same, in the worst size"
  ),
  value = c(
    mean(graphs$precisio), mean(graphs$bdgraph), sum(graphs$covered) / sum(graphs$edges),
    sum(ample$covered) / sum(ample$edges), sum(twice$shared) / sum(twice$listed), mean(runs$sound),
    mean(rates), max(tapply(rates, graphs[c("n", "p")], mean), na.rm = TRUE)
  )
))
