# Bioconductor's containers and Matrix's matrices as tables.

# The columns of any kind of matrix, or its rows. Only a slice of it is dense at a time.
variables_of <- function(x, in_rows = FALSE, names = colnames(x)) {
  count <- dim(x)[2 - in_rows]
  slices <- lapply(split(seq_len(count), ceiling(16 * seq_len(count) / count)), function(at) {
    slice <- if (in_rows) t(as.matrix(x[at, , drop = FALSE])) else as.matrix(x[, at, drop = FALSE])
    slice <- unname(as_core_matrices(slice))
    lapply(seq_along(at), function(j) slice[, j])
  })
  stats::setNames(as.list(unlist(slices, recursive = FALSE, use.names = FALSE)),
                  if (is.null(names)) sprintf("V%d", seq_len(count)) else names)
}

is_container <- function(x) {
  inherits(x, c("SummarizedExperiment", "ExpressionSet", "phyloseq", "otu_table"))
}

# Its `values`, whether the variables are `in_rows` there, and its table of `samples`.
open_container <- function(x) {
  if (inherits(x, "SummarizedExperiment")) {
    count <- length(SummarizedExperiment::assays(x, withDimnames = FALSE))
    if (count == 0) refuse("this SummarizedExperiment has no assay")
    if (count > 1) {
      message("Using the first of ", count, " assays. To use another, put it first, as in ",
              "`assays(x) <- assays(x)[2]`.")
    }
    list(values = SummarizedExperiment::assay(x, withDimnames = FALSE), in_rows = TRUE,
         samples = SummarizedExperiment::as.data.frame(SummarizedExperiment::colData(x),
                                                       optional = TRUE))
  } else if (inherits(x, "ExpressionSet")) {
    list(values = Biobase::exprs(x), in_rows = TRUE, samples = Biobase::pData(x))
  } else {
    list(values = phyloseq::otu_table(x)@.Data, in_rows = phyloseq::taxa_are_rows(x),
         samples = if (inherits(x, "phyloseq")) phyloseq::sample_data(x, errorIfNULL = FALSE))
  }
}

# The samples' names and their table stand `aside`: see precisio.h.
container_as_table <- function(x) {
  parts <- open_container(x)
  both <- dimnames(if (inherits(x, "SummarizedExperiment")) x else parts$values)
  names <- both[[1 + parts$in_rows]]
  if (is.null(names)) names <- rep(NA, dim(parts$values)[1 + parts$in_rows])
  samples <- c(Filter(is_column, as.list(parts$samples)), list(factor(names, unique(names))))
  names(samples) <- c(utils::head(names(samples), -1), "")
  samples <- lapply(Map(as_core_column, samples, names(samples)), structure, aside = TRUE)
  columns <- c(variables_of(parts$values, parts$in_rows, both[[2 - parts$in_rows]]), samples)
  check_encoding(names(columns), "the header")
  list2DF(columns)
}
