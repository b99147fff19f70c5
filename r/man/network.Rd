\name{network}
\alias{network}
\title{Which Variables Depend on Each Other Directly}
\description{
Samples the posterior of the precision matrix, then selects the edges that it supports at a stated
false discovery rate, given any hidden factors. The posterior may also come from another sampler.
}
\usage{
network(data = NULL, ..., group = NULL, adjust = NULL, where = NULL, keep = NULL,
        drop = NULL, subject = NULL, time = NULL, transform = NULL, fdr = NULL,
        prior = NULL, seed = NULL, threads = NULL)
}
\arguments{
  \item{data}{a \link[=precisio-package]{Bioconductor container}, or a data frame or a matrix
    with samples in rows; or a named list of those, as layers. Text columns, identifiers, counters
    and two-valued codes are labels, not variables; the printed result names them.

    Or precision draws, which may also be given as \code{from_draws}: an array shaped
    (draws, p, p), (p, p, draws) or (chains, draws, p, p), a list of matrices, or an object of the
    package \pkg{posterior} that holds one square matrix.}
  \item{group, adjust, where, keep, drop, subject, time, transform, fdr, prior, seed, threads}{the common options.}
  \item{\dots}{named options, listed below. \code{NULL} stands for the default.}
}
\section{Options}{
\Sexpr[stage=build,results=rd]{precisio:::options_rd("network")}
}
\value{
A \link{precisio_result} with the network in \code{edges}, \code{nodes} and \code{network}, any
\code{hidden} factors, and the sparse estimate in \code{precision}, \code{pcor} and \code{path}.
With \code{group}, each group has a separate network.
}
\seealso{\code{\link{analyze}}, \code{\link{compare}}}
\examples{
fit <- network(swiss, seed = 1, threads = 2)
fit$edges
round(coef(fit), 2)

# Draws from elsewhere: here the conjugate Wishart posterior.
set.seed(1)
draws <- rWishart(1000, nrow(swiss), solve(crossprod(scale(swiss))))
network(draws, names = names(swiss), threads = 2)
}
