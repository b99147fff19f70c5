\name{sample_posterior}
\alias{sample_posterior}
\title{The Posterior of the Precision Matrix}
\description{
Samples the posterior, or the prior alone, and selects no network. This is the command's
\code{sample}.
}
\usage{
sample_posterior(data = NULL, ..., group = NULL, prior = NULL, chains = NULL,
                 draws = NULL, save_draws = NULL, seed = NULL, threads = NULL)
}
\arguments{
  \item{data}{a \link[=precisio-package]{Bioconductor container}, or a data frame or a matrix
    with samples in rows; or a named list of those, as layers. Text columns, identifiers, counters
    and two-valued codes are labels, not variables; the printed result names them.}
  \item{group, prior, chains, draws, save_draws, seed, threads}{the common options.}
  \item{\dots}{named options, listed below. \code{NULL} stands for the default.}
}
\section{Options}{
\Sexpr[stage=build,results=rd]{precisio:::options_rd("sample")}
}
\value{
A \link{precisio_result} with the means \code{posterior_precision}, \code{posterior_pcor} and
\code{posterior_covariance}, and with \code{save_draws = TRUE} the array \code{draws}, shaped
(chains, draws, p, p).
}
\seealso{\code{\link{network}}}
\examples{
fit <- sample_posterior(swiss, save_draws = TRUE, seed = 1, threads = 2)
dim(fit$draws)
quantile(fit$draws[, , "Fertility", "Education"], c(0.025, 0.975))
}
