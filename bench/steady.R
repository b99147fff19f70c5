# How many of its edges the default network keeps when the table changes a little, as a share of the
# edges that either network has.
#   Rscript bench/steady.R TABLE.csv[:COLUMN=V1,V2]...   these tables
#   Rscript bench/steady.R corpus [EVERY]                every so many tables of R's packages
#   Rscript bench/steady.R switch TABLE.csv ROWS         the last exact fit and the first wide one
source("bench/common.R")
source("bench/corpus-tables.R")

edges_of <- function(result, without = NULL) {
  edges <- result$edges
  edges <- edges[!edges$source %in% without & !edges$target %in% without, ]
  paste(pmin(edges$source, edges$target), pmax(edges$source, edges$target))
}

shared <- function(one, two, without = NULL) {
  one <- edges_of(one, without)
  two <- edges_of(two, without)
  if (length(union(one, two)) == 0) 1 else length(intersect(one, two)) / length(union(one, two))
}

fit <- function(x, ...) run_precisio("network", x, threads = 1, ...)

fewer_rows <- function(x) x[-sample(nrow(x), ceiling(0.02 * nrow(x))), ]

variables_of <- function(path, where = NULL) {
  columns <- run_precisio("inspect", path, where = where)$columns
  read_variables(path, columns$name[columns$role == "variable"], where)
}

one_table <- function(argument) {
  set.seed(1)
  parts <- strsplit(argument, ":")[[1]]
  x <- variables_of(parts[1], if (length(parts) > 1) parts[2])
  base <- fit(x)
  gone <- sample(colnames(x), 1)
  data.frame(
    Table = basename(parts[1]), n = nrow(x), p = ncol(x), Edges = nrow(base$edges),
    `Another seed` = shared(base, fit(x, seed = 2)),
    `Another order` = shared(base, fit(x[sample(nrow(x)), sample(ncol(x))])),
    `2% fewer rows` = shared(base, fit(fewer_rows(x))),
    `One variable fewer` = shared(base, fit(x[, colnames(x) != gone]), gone), check.names = FALSE
  )
}

# Tables of 5 to 70 columns of numbers in 20 to 3,000 rows that are not refused.
corpus <- function(every = 1) {
  tables <- Filter(function(x) {
    numbers <- sum(vapply(x, is.numeric, NA))
    numbers >= 5 && numbers <= 70 && nrow(x) >= 20 && nrow(x) <= 3000
  }, corpus_tables())
  runs <- do.call(rbind, lapply(tables[seq(1, length(tables), as.integer(every))], function(x) {
    set.seed(1)
    tryCatch({
      base <- fit(x)
      c(shared(base, fit(fewer_rows(x))), base$cpu_seconds, base$summary$converged)
    }, error = function(e) NULL)
  }))
  data.frame(Tables = nrow(runs), `Shared: tenth percentile` = quantile(runs[, 1], 0.1),
             Median = median(runs[, 1]), Converged = sum(runs[, 3]),
             `Median seconds` = median(runs[, 2]), `Over 2 s` = sum(runs[, 2] > 2),
             Slowest = max(runs[, 2]), check.names = FALSE)
}

at_the_switch <- function(path, rows) {
  set.seed(1)
  x <- variables_of(path)
  x <- x[sample(nrow(x), as.integer(rows)), 1:401]
  exact <- fit(x[, 1:400])
  wide <- fit(x)
  data.frame(Exact = nrow(exact$edges), Wide = nrow(wide$edges),
             Shared = shared(exact, wide, colnames(x)[401]), Seconds = exact$cpu_seconds)
}

arguments <- commandArgs(TRUE)
print_markdown(switch(arguments[1],
  corpus = do.call(corpus, as.list(arguments[-1])),
  switch = at_the_switch(arguments[2], arguments[3]),
  do.call(rbind, lapply(arguments, one_table))
), digits = 2)
