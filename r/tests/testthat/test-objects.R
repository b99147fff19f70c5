# Variables in rows, under names that would make samples of them, and a table of the samples.
values <- t(as.matrix(chain))
dimnames(values) <- list(paste0("sample", 1:6), paste0("ENSG", 1:400))
samples <- data.frame(arm = study$arm, `body mass` = seq(50, 90, length.out = 400),
                      row.names = colnames(values), check.names = FALSE)
plain <- data.frame(t(values), samples, check.names = FALSE, row.names = NULL)

expect_read_as_plain <- function(object, mean_of = quick_mean) {
  expected <- mean_of(plain, group = "arm", adjust = "body mass")
  testthat::expect_identical(mean_of(object, group = "arm", adjust = "body mass"), expected)
  testthat::expect_identical(mean_of(object, group = plain$arm, adjust = "body mass"), expected)
  read <- precisio::inspect(object, drop = "ENSG7")
  testthat::expect_identical(read$columns$name[read$columns$role == "variable"], rownames(values))
  testthat::expect_identical(read$rows$name, "ENSG7")
}

test_that("a SummarizedExperiment gives its first assay and its colData", {
  skip_if_not_installed("SummarizedExperiment")
  make <- function(...) SummarizedExperiment::SummarizedExperiment(list(...), colData = samples)
  experiment <- make(values)
  experiment$visits <- as.list(1:400)
  expect_read_as_plain(experiment)
  expect_read_as_plain(make(Matrix::Matrix(values, sparse = TRUE)))
  expect_message(inspect(make(values, -values)), "first of 2 assays")
  expect_error(inspect(make()), "no assay", class = "precisio_input_error")
  expect_identical(ncol(quick_mean(experiment, keep = "body mass")), 7L)
  fitted <- network(experiment, seed = 1, threads = 1)
  expect_identical(predict(fitted, experiment)$scores$log_density,
                   predict(fitted, plain)$scores$log_density)
})

test_that("an ExpressionSet gives its exprs and its pData", {
  skip_if_not_installed("Biobase")
  expect_read_as_plain(Biobase::ExpressionSet(values, Biobase::AnnotatedDataFrame(samples)))
  expect_identical(quick_mean(Biobase::ExpressionSet(values)), quick_mean(plain[1:6]))
})

test_that("phyloseq gives its taxa, either way round, and its sample data", {
  skip_if_not_installed("phyloseq")
  labels <- phyloseq::sample_data(samples)
  names(labels) <- names(samples)
  expect_read_as_plain(phyloseq::phyloseq(phyloseq::otu_table(values, TRUE), labels))
  expect_read_as_plain(phyloseq::phyloseq(phyloseq::otu_table(t(values), FALSE), labels))
  expect_identical(quick_mean(phyloseq::otu_table(values, TRUE)), quick_mean(plain[1:6]))
})

test_that("a sparse matrix is read as the dense one is", {
  skip_if_not_installed("Matrix")
  set.seed(1)
  counts <- matrix(rpois(100 * 40, rlnorm(100 * 40)), 40)
  sparse <- function(x) Matrix::Matrix(x, sparse = TRUE)
  expect_identical(quick_mean(sparse(t(counts))), quick_mean(t(counts)))
  barcodes <- replicate(100, paste(sample(c("A", "C", "G", "T"), 16, TRUE), collapse = ""))
  dimnames(counts) <- list(paste0("gene", 1:40), paste0(barcodes, "-1"))
  expect_identical(quick_mean(sparse(counts)), quick_mean(t(counts)))
  expect_identical(quick_mean(sparse(counts), transpose = TRUE), quick_mean(t(counts)))
})
