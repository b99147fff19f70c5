# How hundreds of real tables are read with no flags: what is refused or left out, and what changes
# when the table hardly does. Usage: Rscript bench/corpus.R [PACKAGE...]
source("bench/common.R")
source("bench/corpus-tables.R")

# `inspect` ends with status 2 where a fit would refuse the table, and still writes its files.
inspect_table <- function(table, words = character()) {
  path <- tempfile(fileext = ".csv")
  folder <- tempfile()
  on.exit(unlink(c(path, folder), recursive = TRUE))
  write.csv(table, path)
  run <- timed(system2(precisio_command(), shQuote(c("inspect", path, words, "-o", folder)),
                       stdout = FALSE, stderr = FALSE))
  stopifnot(run$value %in% c(0, 2))
  result <- if (dir.exists(folder)) read_result(folder)
  c(result, refused = run$value == 2, seconds = run$cpu)
}

# All that was decided but the transforms, which change little where they are in doubt.
decisions <- function(reading, gone) {
  columns <- reading$columns[!reading$columns$name %in% gone, ]
  c(
    if (reading$refused) "refused",
    if (isTRUE(reading$summary$series)) "series",
    reading$summary$level,
    paste(columns$name, columns$role, sub("binary", "ordinal", columns$kind))
  )
}

# A column that no longer varies, or was a dropped row of a turned table, is no changed decision.
changes <- function(a, b) {
  gone <- b$columns$name[b$columns$reason %in% "constant"]
  if ("transpose" %in% a$doubts$option && "transpose" %in% b$doubts$option) {
    gone <- c(gone, setdiff(a$columns$name, b$columns$name))
  }
  before <- decisions(a, gone)
  after <- decisions(b, gone)
  paste(c(head(setdiff(before, after), 2), "->", head(setdiff(after, before), 2)), collapse = " ")
}

first_remedies <- function(doubts) {
  first <- doubts[!duplicated(doubts$doubt), ]
  value <- ifelse(is.na(first$value) | first$value == "", "", paste0("=", first$value))
  if (NROW(first) > 0 && !anyNA(first$option) && all(first$option != "")) {
    paste0("--", first$option, sub("^='", "=", value))
  }
}

measure <- function(table, name) {
  set.seed(1)
  reading <- inspect_table(table)
  remedies <- if (reading$refused) first_remedies(reading$doubts)
  rows <- seq_len(nrow(table))
  kept <- sort(sample(rows, nrow(table) - ceiling(0.02 * nrow(table))))
  square <- any(grepl("square and symmetric", reading$doubts$message))
  series <- isTRUE(reading$summary$series)
  changed <- function(other) if (square) "->" else changes(reading, inspect_table(other))
  data.frame(
    name, square, series,
    refused = reading$refused,
    doubt = substr(c(reading$doubts$message, "")[1], 1, 110),
    cured = if (is.null(remedies)) NA else !inspect_table(table, remedies)$refused,
    rows_lost = sum(reading$rows$reason != "with no measurement"),
    by_columns = changed(table[sample(ncol(table))]),
    by_rows = if (series) "->" else changed(table[sample(rows), ]),
    by_dropping = changed(table[kept, ]),
    seconds = reading$seconds
  )
}

arguments <- commandArgs(trailingOnly = TRUE)
tables <- corpus_tables(if (length(arguments) > 0) arguments else corpus_packages)
all <- do.call(rbind, Map(measure, tables, names(tables)))
found <- all[!all$square, ]
print_markdown(found[found$refused, c("name", "cured", "doubt")])
for (change in c("by_columns", "by_rows", "by_dropping")) {
  if (any(found[[change]] != "->")) {
    print_markdown(found[found[[change]] != "->", c("name", change)])
  }
}
share <- function(x) sprintf("%d of %d (%.1f%%)", sum(x), length(x), 100 * mean(x))
print_markdown(data.frame(
  what = c("Square matrices", "Refused", "Cured by one round, of those with a remedy", "Lose rows",
           "Taken for series", "Changed by the order of columns", "Changed by the order of rows",
           "Changed by dropping 2% of rows", "Slowest, in seconds"),
  tables = c(share(all$square), share(found$refused), share(na.omit(found$cured)),
             share(found$rows_lost > 0), share(found$series), share(found$by_columns != "->"),
             share(found$by_rows != "->"), share(found$by_dropping != "->"),
             sprintf("%.2f", max(all$seconds)))
))
