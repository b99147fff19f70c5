# What the benchmark scripts share. Run them from the repository's root: Rscript bench/NAME.R

# The command: $PRECISIO, else the build folder's, else the one on the PATH.
precisio_command <- function() {
  places <- c(Sys.getenv("PRECISIO"), "build/precisio", Sys.which("precisio"))
  found <- places[file.exists(places)]
  if (length(found) == 0) {
    stop("precisio was not found: build it, or set PRECISIO to its path")
  }
  normalizePath(found[[1]])
}

# Writes a data frame or a matrix, with every digit, to a temporary file and returns its path.
write_input <- function(x) {
  path <- tempfile(fileext = ".csv")
  table <- as.data.frame(x)
  real <- vapply(table, is.double, logical(1))
  table[real] <- lapply(table[real], function(v) ifelse(is.na(v), NA, sprintf("%.17g", v)))
  write.csv(table, path, row.names = FALSE, na = "", quote = which(!real))
  path
}

# A result's files by name, with `_` for `-`. Numbered matrices become one list.
read_result <- function(folder) {
  result <- list(summary = jsonlite::fromJSON(file.path(folder, "summary.json")))
  for (file in list.files(folder, "\\.csv$")) {
    table <- read.csv(file.path(folder, file), check.names = FALSE)
    if (ncol(table) == nrow(table) + 1 && identical(names(table)[-1], as.character(table[[1]]))) {
      table <- as.matrix(table[-1])
      rownames(table) <- colnames(table)
    }
    name <- gsub("-", "_", sub("(-[0-9]+)?\\.csv$", "", file))
    if (grepl("-[0-9]+\\.csv$", file)) {
      items <- as.list(result[[name]])
      items[[as.integer(sub(".*-([0-9]+)\\.csv$", "\\1", file))]] <- table
      table <- items
    }
    result[[name]] <- table
  }
  result
}

# Runs a verb and reads its files, as in run_precisio("network", table, prior = "lasso").
# `input` is a path, a data frame, a matrix or a list of those. An option that is TRUE is a flag.
# `wall_seconds` and `cpu_seconds` in the result are the times of the whole command.
run_precisio <- function(verb, input = NULL, ..., command = precisio_command()) {
  folder <- tempfile("precisio")
  scratch <- folder
  on.exit(unlink(scratch, recursive = TRUE))
  as_word <- function(x) {
    if (is.null(dim(x))) {
      return(paste(format(x, scientific = FALSE, digits = 15, trim = TRUE, justify = "none"),
                   collapse = ","))
    }
    scratch <<- c(scratch, write_input(x))
    tail(scratch, 1)
  }
  words <- vapply(if (is.null(dim(input))) as.list(input) else list(input), as_word, "")
  options <- Filter(function(x) !is.null(x) && !isFALSE(x), list(...))
  for (name in names(options)) {
    flag <- paste0(if (nchar(name) == 1) "-" else "--", gsub("_", "-", name))
    words <- c(words, flag, if (!isTRUE(options[[name]])) as_word(options[[name]]))
  }
  run <- timed(system2(command, shQuote(c(verb, words, "--quiet", "-o", folder)),
                       stdout = FALSE))
  if (!run$value %in% c(0, 3)) {
    stop("precisio ", verb, " failed with status ", run$value)
  }
  c(read_result(folder), wall_seconds = run$seconds, cpu_seconds = run$cpu)
}

# A table (`data`) with its truth (`precision`, `pcor`, `edges`, `nodes`).
simulate_table <- function(model, ...) {
  run_precisio("simulate", model = model, ...)
}

# An expression's value, with the least wall-clock and processor seconds of `repeats` runs.
timed <- function(expression, repeats = 1) {
  code <- substitute(expression)
  caller <- parent.frame()
  seconds <- cpu <- Inf
  for (i in seq_len(repeats)) {
    before <- proc.time()
    start <- Sys.time()
    value <- eval(code, caller)
    seconds <- min(seconds, as.numeric(Sys.time() - start, units = "secs"))
    cpu <- min(cpu, sum((proc.time() - before)[-3], na.rm = TRUE))
  }
  list(value = value, seconds = seconds, cpu = cpu)
}

# Some columns of a file as a matrix, in the rows that a filter such as "Class=A,B" keeps.
read_variables <- function(path, variables, where = NULL) {
  table <- read.csv(path, check.names = FALSE)
  if (!is.null(where)) {
    parts <- strsplit(where, "[=,]")[[1]]
    table <- table[table[[parts[1]]] %in% parts[-1], ]
  }
  as.matrix(table[variables])
}

# Each column's normal scores, with missing cells at zero.
normal_scores <- function(x) {
  scores <- apply(x, 2, function(v) qnorm(rank(v, na.last = "keep") / (sum(!is.na(v)) + 1)))
  replace(scores, is.na(scores), 0)
}

# The edges of BDgraph's pseudo-likelihood sampler, in its default 5,000 iterations.
bdgraph_edges <- function(x) {
  capture.output(fit <- BDgraph::bdgraph.mpl(
    scale(x), g.prior = min(0.2, 4 / ncol(x)), cores = 1, verbose = FALSE
  ))
  fit$p_links + t(fit$p_links) > 0.5
}

# The Matthews correlation between the zero patterns of two square matrices.
matthews <- function(estimate, truth) {
  found <- estimate[upper.tri(estimate)] != 0
  real <- truth[upper.tri(truth)] != 0
  if (var(found) == 0 || var(real) == 0) 0 else cor(found, real)
}

# The adjusted Rand index between two vectors of labels (Hubert and Arabie 1985).
adjusted_rand <- function(a, b) {
  pairs <- function(...) sum(choose(table(...), 2))
  expected <- pairs(a) * pairs(b) / choose(length(a), 2)
  most <- (pairs(a) + pairs(b)) / 2
  if (most == expected) 1 else (pairs(a, b) - expected) / (most - expected)
}

# Prints a data frame as a Markdown table.
print_markdown <- function(table, digits = 3) {
  spell <- function(x) if (is.double(x)) format(x, digits = digits) else as.character(x)
  cells <- unname(lapply(table, function(column) vapply(column, spell, "")))
  rows <- c(
    paste(names(table), collapse = " | "),
    paste(rep("---", ncol(table)), collapse = " | "),
    do.call(paste, c(cells, sep = " | "))
  )
  cat(paste("|", rows, "|"), "", sep = "\n")
}

# The largest error in a matrix or a list of them, as a share of the largest true entry.
relative_error <- function(estimate, truth) {
  max(abs(unlist(estimate) - unlist(truth))) / max(abs(unlist(truth)))
}

# The run of `solve` that spent the least time solving.
quickest_solve <- function(input, ..., repeats = 3) {
  runs <- lapply(seq_len(repeats), function(i) run_precisio("solve", input, ...))
  runs[[which.min(vapply(runs, function(run) run$summary$seconds$solving, 0))]]
}
