\name{precisio-package}
\alias{precisio-package}
\alias{precisio}
\docType{package}
\title{Bayesian Gaussian Graphical Models}
\description{
See how a table is read with \code{\link{inspect}}.
Start with \code{\link{analyze}}, or ask one question with \code{\link{network}},
\code{\link{blocks}} or \code{\link{compare}}. Beneath them are \code{\link{sample_posterior}},
\code{\link{solve_precision}} and \code{\link{simulate_data}}.
}
\section{Containers}{
A \code{SummarizedExperiment} gives its first assay, an \code{ExpressionSet} its \code{exprs}, and
a \code{phyloseq} object its table of taxa. The columns of their tables of samples serve
\code{group}, \code{adjust}, \code{where} and the rest, and are variables only if \code{keep} names
them. A sparse matrix of \pkg{Matrix} is read as a dense one is.
}
\section{Random numbers}{
Without \code{seed}, a run takes one from R's generator, so \code{\link{set.seed}} makes it repeat.
With \code{seed}, R's generator is left alone and the result is that of the \command{precisio}
command, for any number of \code{threads}.
}
\section{Conditions}{
\describe{
  \item{\code{precisio_error}}{any failure of a run.}
  \item{\code{precisio_input_error}}{also, where the data or an option cannot be used.}
  \item{\code{precisio_convergence_warning}}{a run reached its cap before it had converged.}
  \item{\code{precisio_progress}}{a message, sent at a console or with \code{quiet = FALSE}.}
}
An interrupt stops a run and frees its memory.
}
\keyword{package}
