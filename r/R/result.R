# A result is a plain list, so that it can be saved, and goes back to the core to be written.

# R has no scalars, and summary.json tells one note from a list of one. The core marks such lists
# with a `dim`, which would surprise users: it is kept aside in the attribute "vectors".
new_result <- function(fields) {
  vectors <- single_vectors(fields)
  for (path in vectors) {
    dim(fields[[path]]) <- NULL
  }
  groups <- fields$summary[["groups"]]
  by_group <- names(fields)[vapply(fields, function(x) is.list(x) && is.null(names(x)), NA)]
  for (name in by_group[lengths(fields[by_group]) == length(groups)]) {
    names(fields[[name]]) <- groups
  }
  if (isTRUE(fields$summary[["wide"]]) && requireNamespace("Matrix", quietly = TRUE)) {
    fields$network <- networks_of(fields)
  }
  structure(fields, vectors = vectors, by_group = by_group, class = "precisio_result")
}

single_vectors <- function(record) {
  found <- list()
  for (name in names(record)) {
    x <- record[[name]]
    if (is.list(x) && !is.data.frame(x)) {
      found <- c(found, lapply(single_vectors(x), function(path) c(name, path)))
    } else if (identical(dim(x), 1L) && is.null(names(x))) {
      found <- c(found, name)
    }
  }
  found
}

as_core_result <- function(x) {
  if (!inherits(x, "precisio_result")) {
    refuse("expected a result of precisio, not an object of class '", class(x)[1], "'")
  }
  fields <- unclass(x)
  if (isTRUE(fields$summary[["wide"]])) {
    fields$network <- NULL
  }
  for (path in attr(x, "vectors")) {
    if (path[1] %in% names(fields) && length(fields[[path]]) == 1) {
      dim(fields[[path]]) <- 1L
    }
  }
  for (name in intersect(attr(x, "by_group"), names(fields))) {
    names(fields[[name]]) <- NULL
  }
  # A column that the user has made a factor is still written as text.
  rapply(fields, as.character, "factor", how = "replace")
}

check_path <- function(path) {
  if (!is.character(path) || length(path) != 1 || is.na(path) || !nzchar(path)) {
    refuse("a path must be one piece of text")
  }
  path.expand(path)
}

write_result <- function(x, folder) {
  unwrap(.Call(C_write, as_core_result(x), check_path(folder)))
  invisible(folder)
}

write_report <- function(x, file = tempfile("report", fileext = ".html")) {
  page <- unwrap(.Call(C_report, as_core_result(x)))
  writeBin(charToRaw(page), check_path(file))
  invisible(file)
}

# The sentences of a result that 0.2.0 saved still have the command's flags.
describe <- function(x) {
  trimws(.Call(C_respell, unwrap(.Call(C_describe, as_core_result(x)))), "right")
}

print.precisio_result <- function(x, ...) {
  writeLines(c(describe(x), "", strwrap(paste("Fields:", toString(names(x))), exdent = 2)))
  invisible(x)
}

summary.precisio_result <- function(object, rows = 10, ...) {
  nodes <- object[["nodes"]]
  if (!is.null(nodes)) {
    nodes <- nodes[order(-nodes$strength), !grepl("_([0-9]+|lower|upper)$", names(nodes)) |
                     names(nodes) %in% c("strength_lower", "strength_upper")]
    nodes <- Filter(function(column) !all(is.na(column)), nodes)
  }
  tables <- list(`The most connected variables` = utils::head(nodes, rows),
                 `Diagnostics` = list2DF(as.list(object$summary[["diagnostics"]])))
  structure(object$summary, description = describe(object), tables = Filter(NROW, tables),
            class = "summary.precisio_result")
}

print.summary.precisio_result <- function(x, digits = 3, ...) {
  writeLines(attr(x, "description"))
  tables <- attr(x, "tables")
  for (title in names(tables)) {
    cat("\n", title, ":\n", sep = "")
    print(tables[[title]], digits = digits, row.names = FALSE)
  }
  invisible(x)
}

field_of <- function(x, name) {
  if (!is.character(name) || length(name) != 1 || is.null(x[[name]])) {
    refuse("this result has no `", toString(name), "`, only ", toString(names(x)))
  }
  x[[name]]
}

check_group <- function(x, group) {
  groups <- x$summary[["groups"]]
  if (length(group) != 1 || !group %in% groups) {
    refuse("`group` must be one of the result's groups (", toString(groups), ")")
  }
  as.character(group)
}

coef.precisio_result <- function(object, type = NULL, group = NULL, ...) {
  if (is.null(type)) {
    type <- if (is.null(object[["edges"]])) "posterior_pcor" else "network"
  }
  matrices <- if (identical(type, "network")) networks_of(object) else field_of(object, type)
  if (is.null(group)) matrices else matrices[[check_group(object, group)]]
}

nobs.precisio_result <- function(object, ...) {
  if (is.null(object$summary[["n"]])) refuse("a result of ", object$summary$command, " has no rows")
  object$summary[["n"]]
}

# In a result of 0.1.0 the network is the estimate. That of a wide table is made from its edges,
# which also loads Matrix for a result that was saved.
networks_of <- function(x) {
  square <- intersect(c("network", "pcor"), names(x))
  if (length(square) && !isTRUE(x$summary[["wide"]])) {
    return(x[[square[1]]])
  }
  names <- field_of(x, "nodes")$name
  build <- function(group) {
    edges <- number_ends(edges_of(x, group), names)
    sparse_network(edges$source, edges$target, edges$pcor, names)
  }
  groups <- x$summary[["groups"]]
  if (length(groups)) sapply(groups, build, simplify = FALSE) else build(NULL)
}

sparse_network <- function(source, target, pcor, names) {
  need_package("Matrix")
  own <- seq_along(names)
  Matrix::sparseMatrix(c(pmin(source, target), own), c(pmax(source, target), own),
                       x = c(pcor, rep(1, length(own))), dimnames = list(names, names),
                       symmetric = TRUE)
}

as.data.frame.precisio_result <- function(x, row.names = NULL, optional = FALSE, # nolint
                                          what = NULL, ...) {
  if (is.null(what)) {
    what <- if (x$summary$command == "simulate") "data" else "edges"
  }
  as.data.frame(field_of(x, what), row.names = row.names, optional = optional)
}

edges_of <- function(x, group) {
  edges <- field_of(x, "edges")
  if (is.null(group)) edges else edges[edges$group == check_group(x, group), ]
}
