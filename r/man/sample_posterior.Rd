\name{sample_posterior}
\alias{sample_posterior}
\title{The Posterior of the Precision Matrix}
\description{
Samples the posterior, or the prior alone, and selects no network. This is the command's
\code{sample}.
}
\usage{
sample_posterior(data = NULL, ...)
}
\arguments{
  \item{data}{a data frame or a matrix, with samples in rows. Text columns, identifiers, counters
    and two-valued codes are labels, not variables; the printed result names them.}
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
