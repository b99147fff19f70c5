# Writes the two simulated studies. Run from the repository's root, after building:
#   Rscript examples/simulate_studies.R
# Only their shapes come from "Sparse estimates from dense precision matrix posteriors", whose data
# are not public.
source("bench/common.R")

write_study <- function(simulation, sizes, prefix, path) {
  data <- simulation$data
  rows <- Map(head, split(seq_len(nrow(data)), data$group), sizes)
  values <- round(data[unlist(rows), names(data) != "group"], 3)
  names(values) <- sub("V", prefix, names(values))
  write.csv(cbind(group = rep(names(sizes), sizes), values), path, row.names = FALSE, quote = FALSE)
}

acids <- simulate_table("chain", p = 7, n = 30, groups = 3, strength = 0.45)
write_study(acids, c(A = 30, B = 30, C = 30), "acid_", "examples/simulated_acids.csv")

volatiles <- simulate_table("chain", p = 174, n = 49, groups = 2, blocks = 6, strength = 0.45,
                            removed = 5, flipped = 5)
write_study(volatiles, c(control = 49, case = 42), "compound_", "examples/simulated_volatiles.csv")
truth <- with(volatiles$differences, data.frame(
  source = sub("V", "compound_", source), target = sub("V", "compound_", target),
  control = round(pcor_a, 3), case = round(pcor_b, 3)
))
write.csv(truth, "examples/simulated_volatiles_truth.csv", row.names = FALSE, quote = FALSE)
