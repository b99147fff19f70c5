\name{plan}
\alias{plan}
\title{How Many Rows a Study Needs}
\description{
Draws studies of several sizes from a network, analyses each, and says what they found.
}
\usage{
plan(truth, n = NULL, ..., repeats = NULL, fdr = NULL, seed = NULL, threads = NULL)
}
\arguments{
  \item{truth}{a pilot's \link{precisio_result}; a data frame of edges, with \code{source},
    \code{target}, \code{pcor} and perhaps \code{group}; a matrix of partial correlations or a
    precision matrix; or a list of such matrices, one for each group.}
  \item{n}{the numbers of rows to try, in each group.}
  \item{repeats, fdr, seed, threads}{the common options.}
  \item{\dots}{named options, listed below. \code{NULL} stands for the default.}
}
\section{Options}{
\Sexpr[stage=build,results=rd]{precisio:::options_rd("plan")}
}
\value{
A \link{precisio_result} whose table \code{plan} has \code{n}, \code{sensitivity},
\code{false_discovery_rate} and, with groups, \code{power}, with their standard errors.
}
\seealso{\code{\link{simulate_data}}}
\examples{
edges <- data.frame(source = c("a", "b"), target = c("b", "c"), pcor = c(0.3, 0.2))
plan(edges, n = c(50, 400), repeats = 10, seed = 1, threads = 1)$plan
}
