# A verb shows its common options after `...`, where no other is taken for their abbreviation.
# These are the calling verb's options, without its first argument.
options_given <- function(others, verb = sys.function(sys.parent()), frame = parent.frame()) {
  names <- names(formals(verb))[-1]
  shown <- mget(names[names != "..."], frame)
  c(shown[!vapply(shown, is.null, NA)], others)
}

analyze <- function(data, ..., group = NULL, moderator = NULL, adjust = NULL, where = NULL,
                    keep = NULL, drop = NULL, subject = NULL, time = NULL, transform = NULL,
                    fdr = NULL, seed = NULL, threads = NULL) {
  run_on_table("analyze", data, options_given(list(...)))
}

inspect <- function(data, ..., group = NULL, adjust = NULL, where = NULL, keep = NULL, drop = NULL,
                    subject = NULL, time = NULL, transform = NULL, columns = NULL) {
  run_on_table("inspect", data, options_given(list(...)))
}

network <- function(data = NULL, ..., group = NULL, adjust = NULL, where = NULL, keep = NULL,
                    drop = NULL, subject = NULL, time = NULL, transform = NULL, fdr = NULL,
                    prior = NULL, seed = NULL, threads = NULL) {
  options <- options_given(list(...))
  if (is_draws(data) && !is_layers(data) && is.null(options[["from_draws"]])) {
    options$from_draws <- data
    data <- NULL
  }
  if (!is.null(options[["from_draws"]])) {
    options$from_draws <- as_core_draws(options$from_draws)
    if (is.null(options[["names"]])) {
      options$names <- rev(dimnames(options$from_draws))[[1]]
    }
  }
  run_on_table("network", data, options)
}

blocks <- function(data, ..., group = NULL, adjust = NULL, where = NULL, keep = NULL, drop = NULL,
                   subject = NULL, time = NULL, transform = NULL, blocks = NULL, seed = NULL,
                   threads = NULL) {
  run_on_table("blocks", data, options_given(list(...)))
}

compare <- function(data, group = NULL, ..., moderator = NULL, adjust = NULL, where = NULL,
                    keep = NULL, drop = NULL, subject = NULL, time = NULL, transform = NULL,
                    alpha = NULL, fdr = NULL, seed = NULL, threads = NULL) {
  run_on_table("compare", data, options_given(list(...)))
}

stability <- function(data, ..., group = NULL, adjust = NULL, where = NULL, keep = NULL,
                      drop = NULL, subsamples = NULL, seed = NULL, threads = NULL) {
  run_on_table("stability", data, options_given(list(...)))
}

sample_posterior <- function(data = NULL, ..., group = NULL, prior = NULL, chains = NULL,
                             draws = NULL, save_draws = NULL, seed = NULL, threads = NULL) {
  run_on_table("sample", data, options_given(list(...)))
}

solve_precision <- function(covariance, ..., lambda = NULL, fuse = NULL, pattern = NULL) {
  run_verb("solve", as_core_matrices(covariance), options_given(list(...)))
}

simulate_data <- function(truth = NULL, ..., model = NULL, p = NULL, n = NULL, groups = NULL,
                          seed = NULL) {
  run_verb("simulate", if (!is.null(truth)) as_core_truth(truth), options_given(list(...)))
}

predict.precisio_result <- function(object, newdata, ...) {
  if (missing(newdata)) {
    refuse("give the rows to predict as `newdata`: a result keeps none")
  }
  options <- list(...)
  run_verb("predict", list(as_core_result(object), with_row_names(newdata, options)), options)
}

plan <- function(truth, n = NULL, ..., repeats = NULL, fdr = NULL, seed = NULL, threads = NULL) {
  run_verb("plan", as_core_truth(truth), options_given(list(...)))
}

as_core_truth <- function(x) {
  if (inherits(x, "precisio_result")) {
    as_core_result(x)
  } else if (is.data.frame(x) && !is_named_square(x)) {
    as_core_table(x)
  } else {
    as_core_matrices(x)
  }
}

# A list of symmetric matrices holds draws.
is_layers <- function(x) {
  is.list(x) && !is.object(x) && !(is_matrix_list(x) && isSymmetric(unname(x[[1]]), tol = 1e-6))
}

# A square layer is no covariance matrix, so it keeps the names of its rows.
as_core_layer <- function(x, options) {
  layer <- with_row_names(x, options)
  square <- !is_container(x) && has_row_names(x) && nrow(x) == ncol(x)
  if (!square || isTRUE(options[["transpose"]])) {
    return(layer)
  }
  list2DF(c(as.data.frame(layer), list(as_core_column(factor(rownames(x)), "the row names"))))
}

with_row_names <- function(data, options) {
  if (is_layers(data)) {
    if (length(options[["group"]]) > 1) refuse("with layers, `group` must name a column")
    return(lapply(data, as_core_layer, options))
  }
  input <- as_core_table(data)
  if (isTRUE(options[["transpose"]]) && !is_container(data) && has_row_names(data)) {
    input <- list2DF(c(list(name = rownames(data)), as.data.frame(input)))
  }
  input
}

# Moves into columns what R keeps beside a table: its row names and its rows' groups.
run_on_table <- function(verb, data, options) {
  input <- if (!is.null(data)) with_row_names(data, options)
  group <- options[["group"]]
  if (length(group) > 1 && !is.null(input)) {
    if (length(group) != nrow(input)) {
      refuse("`group` has ", length(group), " labels for ", nrow(input), " rows")
    }
    input <- as.data.frame(input)
    group <- as_core_column(group, "group")
    column <- Position(function(x) identical(x, group), input, nomatch = ncol(input) + 1)
    options$group <- c(names(input), rev(make.unique(c(names(input), "group")))[1])[column]
    columns <- as.list(input)
    columns[[options$group]] <- group
    input <- list2DF(columns)
  }
  run_verb(verb, input, options)
}

run_verb <- function(verb, input, options) {
  options <- as_core_options(verb, options)
  if (is.null(options[["seed"]]) && "seed" %in% option_table(verb)$name) {
    options$seed <- sample.int(.Machine$integer.max, 1)
  }
  quiet <- options[["quiet"]]
  shown <- if (is.null(quiet)) interactive() || isatty(stderr()) else isFALSE(quiet)
  line <- if (shown) progress_line()
  on.exit(if (shown) line$clear())
  result <- new_result(unwrap(.Call(C_run, verb, input, options, line$show)))
  if (isTRUE(result$summary[["reached_cap"]])) {
    text <- paste(verb, "reached its cap before it converged: print the result to see what to do")
    warning(warningCondition(text, class = "precisio_convergence_warning"))
  }
  result
}
