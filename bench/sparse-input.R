# What it takes to read 20,000 cells by 2,000 genes, a quarter of them not zero, in each form.
# `inspect --top 20` reads and checks the whole table, and prepares little of it. The figures are of
# a whole process, beside those of one that only loads the object. Needs GNU time.
# Usage: Rscript bench/sparse-input.R
# Both packages must be installed; PYTHON names an interpreter with anndata (default: python3).
source("bench/common.R")

command <- precisio_command()
python <- Sys.getenv("PYTHON", "python3")
dir.create(folder <- tempfile())
setwd(folder)
set.seed(1)
level <- rnorm(2000, -2, 1.5)
counts <- do.call(cbind, replicate(20, {
  rate <- exp(outer(level, rnorm(1000, 0, 0.5), "+") + rnorm(2e6, 0, 0.7))
  Matrix::Matrix(rpois(2e6, rate), 2000, sparse = TRUE)
}))
barcodes <- replicate(20000, paste(sample(c("A", "C", "G", "T"), 16, TRUE), collapse = ""))
dimnames(counts) <- list(paste0("G", 1:2000), paste0(barcodes, "-1"))
saveRDS(counts, "counts.rds", compress = FALSE)
invisible(Matrix::writeMM(counts, "matrix.mtx"))
writeLines(rownames(counts), "genes.tsv")
writeLines(colnames(counts), "barcodes.tsv")
system2(python, c("-Wignore", "-c", shQuote(
  "import scipy.io, scipy.sparse as s; s.save_npz('x', scipy.io.mmread('matrix.mtx').T.tocsr(), 0)"
)))
system2("gzip", c("-1", "matrix.mtx"))

usage <- function(...) {
  stopifnot(system2("/usr/bin/time", shQuote(c("-f", "%U %S %M", "-o", "usage", ...)), FALSE) == 0)
  used <- scan("usage", quiet = TRUE)
  data.frame(seconds = used[1] + used[2], GB = used[3] * 1024 / 1e9)
}
in_r <- function(make) {
  load <- paste("library(Matrix); x <- readRDS('counts.rds');", make)
  cbind(usage("Rscript", "-e", load, "-e", "y <- precisio::inspect(x, top = 20, threads = 1)"),
        object = usage("Rscript", "-e", load))
}
in_python <- function(make) {
  load <- paste("import precisio, scipy.sparse; x = scipy.sparse.load_npz('x.npz');", make)
  cbind(usage(python, "-c", paste(load, "\nprecisio.inspect(x, top=20, threads=1)")),
        object = usage(python, "-c", load))
}

figures <- rbind(
  matrix.mtx.gz = cbind(usage(command, "inspect", ".", "--top", 20, "--threads", 1, "-o", "out"),
                        object = data.frame(seconds = NA, GB = NA)),
  dgCMatrix = in_r(""),
  SummarizedExperiment = in_r("x <- SummarizedExperiment::SummarizedExperiment(list(x))"),
  csr_matrix = in_python(""),
  AnnData = in_python("import anndata; x = anndata.AnnData(x)")
)
print_markdown(cbind(form = rownames(figures), figures), digits = 2)
