\name{inspect}
\alias{inspect}
\title{How a Table Would Be Read}
\description{
Says what each column would be taken for, which rows would be left out, and what would be refused,
with no fit. Edit the result's \code{columns} and pass it as \code{columns} to overrule it.
}
\usage{
inspect(data, ..., group = NULL, adjust = NULL, where = NULL, keep = NULL, drop = NULL,
        subject = NULL, time = NULL, transform = NULL, columns = NULL)
}
\arguments{
  \item{data}{a \link[=precisio-package]{Bioconductor container}, or a data frame or a matrix
    with samples in rows; or a named list of those, as layers.}
  \item{group, adjust, where, keep, drop, subject, time, transform, columns}{the common options.}
  \item{\dots}{named options, listed below. \code{NULL} stands for the default.}
}
\section{Options}{
\Sexpr[stage=build,results=rd]{precisio:::options_rd("inspect")}
}
\value{
A \link{precisio_result} with the data frames \code{columns}, \code{rows} and \code{doubts}. A table
that a fit would refuse gives no error here: \code{doubts} has each cause with its remedies.
}
\seealso{\code{\link{analyze}}}
\examples{
columns <- inspect(iris)$columns
columns$role[columns$name == "Species"] <- "covariate"
inspect(iris, columns = columns)
}
