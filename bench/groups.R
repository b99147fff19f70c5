# The speed of comparisons. Needs BDgraph.
#   Rscript bench/groups.R FOLDER
# The folder has gastric_nmr.csv, lung_gcms.csv and sachs.csv.
source("bench/common.R")

folder <- commandArgs(trailingOnly = TRUE)[1]
studies <- list(
  gastric = list(file.path(folder, "gastric_nmr.csv"), group = "Class", where = "Class=GC,BN,HE"),
  lung = list(file.path(folder, "lung_gcms.csv"), group = "Class"),
  sachs = list(file.path(folder, "sachs.csv"), group = "condition"),
  volatiles = list("examples/simulated_volatiles.csv", group = "group")
)

analyzed <- function(name) {
  run <- do.call(run_precisio, c("analyze", studies[[name]], threads = 2))
  data.frame(Table = name, Seconds = run$wall_seconds, `CPU seconds` = run$cpu_seconds,
             Shuffles = run$summary$shuffles, p = run$summary$p_value,
             Converged = run$summary$converged, check.names = FALSE)
}
print_markdown(do.call(rbind, lapply(names(studies), analyzed)), digits = 2)

chains <- function(p, groups) {
  simulate_table("chain", p = p, n = 100, strength = 0.4, groups = groups, flipped = 2)$data
}
compared <- function(table) run_precisio("compare", table, group = "group", threads = 1)

# The groups differ, so that every shuffle is run.
beside_bdgraph <- function(name, table) {
  own <- compared(table)
  peer <- timed(lapply(split(table[names(table) != "group"], table$group), bdgraph_edges))
  data.frame(Table = name, Shuffles = own$summary$shuffles, compare = own$cpu_seconds,
             bdgraph.mpl = peer$cpu)
}
volatiles <- read.csv(studies$volatiles[[1]])
print_markdown(rbind(
  beside_bdgraph("Chain of 30", chains(30, 2)), beside_bdgraph("Chain of 100", chains(100, 2)),
  beside_bdgraph("volatiles", volatiles[grep("^(compound|group)", names(volatiles))])
), digits = 2)

cost <- vapply(c(2, 20), function(groups) compared(chains(50, groups))$cpu_seconds, 0)
print_markdown(data.frame(Groups = c(2, 20), `CPU seconds` = cost, Ratio = cost / cost[1],
                          check.names = FALSE), digits = 2)
