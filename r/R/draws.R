# The posterior of any function of the network. src/analysis/results/draws.c keeps the draws.

posterior_of <- function(x, f, group = NULL, ...) {
  f <- match.fun(f)
  sizes <- as_core_result(x)[["details"]][["draw_sizes"]]
  if (is.null(sizes)) {
    refuse("this result keeps no draws of its network: fit it with this version's analyze(), ",
           "network(), blocks() or compare()")
  }
  groups <- x$summary[["groups"]]
  count <- length(sizes) / max(1, length(groups))
  network_at <- draw_reader(x, sizes)
  of_group <- function(label, draw) network_at((match(label, groups) - 1) * count + draw)
  argument <- if (!is.null(group)) {
    function(draw) of_group(check_group(x, group), draw)
  } else if (length(groups) > 1) {
    function(draw) sapply(groups, of_group, draw, simplify = FALSE)
  } else {
    network_at
  }
  values <- lapply(seq_len(count), function(draw) f(argument(draw), ...))
  if (!all(vapply(values, is.atomic, NA)) || any(lengths(values) != length(values[[1]]))) {
    refuse("`f` must return a vector, of the same length for every draw")
  }
  values <- do.call(rbind, lapply(values, c))
  if (ncol(values) == 1) as.vector(values) else values
}

# A function from a draw's place among all to its matrix of partial correlations.
draw_reader <- function(x, sizes) {
  entries <- x$details$network_draws
  names <- field_of(x, "nodes")$name
  if (length(names) != x$summary[["p"]]) refuse("this result's `nodes` have been changed")
  starts <- cumsum(c(0, sizes))
  identity <- if (!isTRUE(x$summary[["wide"]])) {
    structure(diag(length(names)), dimnames = list(names, names))
  }
  function(place) {
    rows <- starts[place] + seq_len(sizes[place])
    source <- entries$cell[rows] %/% length(names) + 1
    target <- entries$cell[rows] %% length(names) + 1
    if (is.null(identity)) return(sparse_network(source, target, entries$pcor[rows], names))
    replace(identity, cbind(c(source, target), c(target, source)), entries$pcor[rows])
  }
}
