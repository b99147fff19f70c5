# Hundreds of real tables, from R's packages, for the scripts that need them.

corpus_packages <- c("datasets", "MASS", "psych", "psychTools", "lavaan", "mlbench", "vegan",
                     "ade4", "pls", "AER", "mclust", "qgraph", "BDgraph")

# The tables in an object: itself, or those in a list, as ade4 keeps them.
tables_in <- function(x, name) {
  if (is.data.frame(x) || is.matrix(x)) {
    return(setNames(list(x), name))
  }
  if (!is.list(x) || is.null(names(x))) {
    return(list())
  }
  parts <- Filter(function(part) is.data.frame(part) || is.matrix(part), unclass(x))
  setNames(parts, sprintf("%s.%s", name, names(parts)))
}

# The table as it comes back from write.csv, which spreads a matrix column over several.
as_written <- function(x) {
  path <- tempfile(fileext = ".csv")
  on.exit(unlink(path))
  write.csv(x, path)
  read.csv(path, row.names = 1, check.names = FALSE)
}

# Whether a network could be asked of it: 3 columns of numbers in 10 rows.
has_enough_numbers <- function(x) {
  !is.null(x) && nrow(x) >= 10 && sum(vapply(x, is.numeric, NA)) >= 3
}

# A named list of data frames, such as `MASS.crabs` and `ade4.doubs.env`.
corpus_tables <- function(packages = corpus_packages) {
  tables <- list()
  for (package in packages) {
    items <- data(package = package)$results[, "Item"]
    for (item in unique(sub(".*\\((.*)\\)", "\\1", items))) {
      found <- new.env()
      suppressMessages(suppressWarnings(data(list = item, package = package, envir = found)))
      for (name in ls(found)) {
        tables <- c(tables, tables_in(found[[name]], paste0(package, ".", name)))
      }
    }
  }
  tables <- lapply(tables[!duplicated(names(tables))], function(x) {
    tryCatch(as_written(x), error = function(e) NULL)
  })
  Filter(has_enough_numbers, tables)
}

# Writes the tables into a folder, and returns their paths by name.
write_corpus <- function(folder, tables = corpus_tables()) {
  dir.create(folder, showWarnings = FALSE, recursive = TRUE)
  paths <- setNames(file.path(folder, paste0(names(tables), ".csv")), names(tables))
  Map(write.csv, tables, paths)
  paths
}
