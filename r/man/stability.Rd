\name{stability}
\alias{stability}
\title{How Far the Network Holds When Cases Are Dropped}
\description{
Finds the network, and finds it again in subsamples that lack from 5\% to 75\% of the cases.
}
\usage{
stability(data, ..., group = NULL, adjust = NULL, where = NULL, keep = NULL, drop = NULL,
          subsamples = NULL, seed = NULL, threads = NULL)
}
\arguments{
  \item{data}{a table, as for \code{\link{network}}.}
  \item{group, adjust, where, keep, drop, subsamples, seed, threads}{the common options.}
  \item{\dots}{named options, listed below. \code{NULL} stands for the default.}
}
\section{Options}{
\Sexpr[stage=build,results=rd]{precisio:::options_rd("stability")}
}
\value{
A \link{precisio_result} with the fields of \code{\link{network}}, how often each pair is an edge in
\code{stability}, the correlations at each size in \code{case_dropping}, and the case-dropping
coefficients in \code{summary$case_dropping}.
}
\examples{
table <- simulate_data(model = "circle", p = 6, n = 300, seed = 1)$data
stability(table, subsamples = 20, seed = 1, threads = 2)$stability
}
