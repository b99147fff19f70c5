# The case-dropping coefficients of bfi's 25 items beside bootnet's of EBICglasso, on one thread.
# Rscript bench/stability.R [SUBSAMPLES]
source("bench/common.R")

subsamples <- as.integer(c(commandArgs(TRUE), 1000)[[1]])
items <- psychTools::bfi[1:25]

fit <- run_precisio("stability", items, subsamples = subsamples, threads = 1)
set.seed(1)
peer <- timed(suppressMessages(suppressWarnings(bootnet::bootnet(
  bootnet::estimateNetwork(items, default = "EBICglasso"), nBoots = subsamples, type = "case",
  statistics = c("edge", "strength", "expectedInfluence"), verbose = FALSE
))))
theirs <- bootnet::corStability(peer$value, verbose = FALSE)
ours <- fit$summary$case_dropping
print_markdown(data.frame(
  Method = c("Precisio", "bootnet"), Seconds = c(fit$cpu_seconds, peer$cpu),
  Edges = c(ours$edges, theirs[["edge"]]), Strength = c(ours$strength, theirs[["strength"]]),
  `Expected influence` = c(ours$expected_influence, theirs[["expectedInfluence"]]),
  check.names = FALSE
), digits = 2)
