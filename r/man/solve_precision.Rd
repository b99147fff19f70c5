\name{solve_precision}
\alias{solve_precision}
\title{The Graphical Lasso and Its Fused and Constrained Forms}
\description{
Finds the penalised maximum likelihood precision matrices for given covariance matrices, which
are not rescaled. This is the command's \code{solve}.
}
\usage{
solve_precision(covariance, ..., lambda = NULL, fuse = NULL, pattern = NULL)
}
\arguments{
  \item{covariance}{a covariance matrix, or a list with one for each condition,
    whose names label the conditions.}
  \item{lambda, fuse, pattern}{the common options.}
  \item{\dots}{named options, listed below. \code{NULL} stands for the default.}
}
\section{Options}{
\Sexpr[stage=build,results=rd]{precisio:::options_rd("solve")}
}
\value{
A \link{precisio_result} with \code{precision}: a matrix, or a list of them.
}
\seealso{\code{\link{network}}, which needs no penalty.}
\examples{
solve_precision(cor(swiss), lambda = 0.2)$precision

by_species <- lapply(split(iris[1:4], iris$Species), cor)
solve_precision(by_species, lambda = 0.05, fuse = 0.05)$precision
}
