# R's tables, matrices and draws in the plain forms that src/values.c takes.

check_encoding <- function(text, where) {
  if (!all(validEnc(text))) {
    refuse(where, " has text that is not valid in its encoding: give the file's encoding when ",
           "you read it")
  }
  text
}

# The codes that SPSS calls user-missing, which haven keeps as numbers.
without_missing_codes <- function(x) {
  values <- as.vector(unclass(x))
  range <- attr(x, "na_range")
  values[values %in% attr(x, "na_values")] <- NA
  if (!is.null(range)) {
    values[which(values >= range[1] & values <= range[2])] <- NA
  }
  values
}

# haven leaves as numbers what Stata or SPSS shows as weeks, months or years.
as_core_numbers <- function(x) {
  formats <- c(attr(x, "format.stata"), attr(x, "format.spss"))
  periods <- any(grepl("^(%-?t[^dcC]|WKDAY|MONTH)", formats))
  structure(as.double(x), categorical = if (periods) TRUE)
}

# A labelled column, with the label of each cell for its name.
with_value_labels <- function(x, name) {
  values <- without_missing_codes(x)
  labels <- attr(x, "labels", exact = TRUE)
  meanings <- c(names(labels), "")[match(values, labels, length(labels) + 1)]
  array(as_core_column(values, name), length(values),
        if (length(labels) > 0) list(check_encoding(meanings, paste0("`", name, "`"))))
}

is_column <- function(x) {
  typeof(x) %in% c("logical", "integer", "double", "character") && NCOL(x) == 1
}

as_core_column <- function(x, name) {
  if (is.numeric(x) && is.null(attributes(x))) {
    return(as.double(x))
  }
  if (inherits(x, "POSIXlt")) {
    x <- format(x)
  }
  if (!is_column(x)) {
    refuse("`", name, "` must be a vector of numbers or text")
  }
  if (inherits(x, "haven_labelled")) {
    return(with_value_labels(x, name))
  }
  if (is.numeric(x)) {
    return(as_core_numbers(x))
  }
  as_core_labels(x, check_encoding(as_texts(x), paste0("`", name, "`")))
}

# Dates are slow to spell, and recur.
as_texts <- function(x) {
  if (!inherits(x, c("Date", "POSIXct"))) return(as.character(x))
  distinct <- x[!duplicated(unclass(x))]
  as.character(distinct)[match(unclass(x), unclass(distinct))]
}

as_core_labels <- function(x, texts) {
  if (is.ordered(x) && anyNA(suppressWarnings(as.numeric(levels(x))))) {
    return(array(as.double(x), length(x), list(texts)))
  }
  # Levels such as 1 to 5 are scores if they are ordered, and mere labels if not.
  structure(texts, categorical = if (is.factor(x) && !is.ordered(x)) TRUE)
}

has_row_names <- function(x) {
  is.character(if (is.data.frame(x)) attr(x, "row.names") else rownames(x))
}

# A square table may be a covariance matrix, whose row names are no evidence of what the rows are.
has_sample_names <- function(x) has_row_names(x) && nrow(x) != ncol(x)

as_core_table <- function(x) {
  if (is_container(x)) {
    container_as_table(x)
  } else if (length(dim(x)) != 2) {
    refuse("expected a data frame or a matrix, not an object of class '", class(x)[1], "'")
  } else if (inherits(x, "Matrix") && nrow(x) != ncol(x)) {
    as_core_columns(variables_of(x), x)
  } else if (is.data.frame(x) || is.matrix(x) && (has_sample_names(x) || !is.numeric(x))) {
    as_core_columns(as.data.frame(x), x)
  } else {
    as_core_matrices(x)
  }
}

# The row names of `x` become a last column with no name.
as_core_columns <- function(columns, x) {
  row_names <- if (has_sample_names(x)) list(as_core_column(factor(rownames(x)), "the row names"))
  list2DF(c(Map(as_core_column, columns, check_encoding(names(columns), "the header")), row_names))
}

# A matrix, or a list where several are given.
as_core_matrices <- function(x) {
  if (length(dim(x)) == 3) {
    x <- asplit(x, 3)
  }
  if (is.list(x) && !is.data.frame(x)) {
    return(lapply(x, as_core_matrices))
  }
  x <- if (length(dim(x)) == 2) as.matrix(x)
  if (!is.numeric(x) && !is.logical(x)) {
    refuse("expected a matrix of numbers")
  }
  check_encoding(as.character(colnames(x)), "the header")
  if (!is.double(x)) {
    storage.mode(x) <- "double"
  }
  x
}

is_draws <- function(x) {
  inherits(x, c("draws", "rvar")) || length(dim(x)) > 2 || is_matrix_list(x)
}

is_matrix_list <- function(x) {
  is.list(x) && !is.data.frame(x) && length(x) > 0 && all(vapply(x, is.matrix, NA))
}

# An array shaped (draws, p, p) or (chains, draws, p, p).
as_core_draws <- function(x) {
  if (inherits(x, c("draws", "rvar"))) {
    return(posterior_to_array(x))
  }
  if (is_matrix_list(x)) {
    x <- simplify2array(x)
  }
  if (!is.numeric(x) || !length(dim(x)) %in% 3:4) {
    refuse("draws must be an array of 3 or 4 dimensions, a list of matrices of one size, or an ",
           "object of the package 'posterior'")
  }
  if (has_draws_last(x)) aperm(x, c(3, 1, 2)) else x
}

# Most samplers in R return p by p by draws. Of a cube, only symmetry tells the layout.
has_draws_last <- function(x) {
  size <- dim(x)
  length(size) == 3 && size[1] == size[2] &&
    (size[2] != size[3] || isSymmetric(unname(x[, , 1]), tol = 1e-6))
}

posterior_to_array <- function(x) {
  need_package("posterior")
  if (!posterior::is_rvar(x)) {
    square <- function(v) length(dim(v)) == 2 && nrow(v) == ncol(v) && nrow(v) > 1
    found <- Filter(square, as.list(posterior::as_draws_rvars(x)))
    if (length(found) != 1) {
      refuse("the draws hold ", length(found), " square matrices: keep the precision matrix ",
             "alone, with posterior::subset_draws()")
    }
    x <- found[[1]]
  }
  draws <- posterior::draws_of(x, with_chains = TRUE)
  as_core_draws(aperm(draws, c(2, 1, seq_along(dim(draws))[-(1:2)])))
}
