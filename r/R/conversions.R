# Methods for the generics of suggested packages, registered when those are loaded.

as.igraph.precisio_result <- function(x, group = NULL, ...) { # nolint: object_name_linter.
  ends <- c("source", "target")
  edges <- edges_of(x, group)
  igraph::graph_from_data_frame(edges[c(ends, setdiff(names(edges), ends))], directed = FALSE,
                                vertices = field_of(x, "nodes"))
}

as_draws.precisio_result <- function(x, ...) { # nolint: object_name_linter.
  draws <- x[["draws"]]
  if (is.null(draws)) {
    refuse("this result has no draws: run with `save_draws = TRUE`")
  }
  if (is.list(draws)) {
    names(draws) <- paste0("precision_", seq_along(draws))
  } else {
    draws <- list(precision = draws)
  }
  # Each group's chains stop when they have converged, so their lengths can differ.
  kept <- seq_len(min(vapply(draws, ncol, 0L)))
  posterior::as_draws_rvars(lapply(draws, function(array) {
    posterior::rvar(aperm(array[, kept, , , drop = FALSE], c(2, 1, 3, 4)), with_chains = TRUE)
  }))
}
