\name{compare}
\alias{compare}
\title{What Differs Between Conditions}
\description{
Estimates a network for each of two or more groups, and declares the edges that differ at a
stated false discovery rate. With the option \code{moderator} in place of \code{group}, it
estimates one network, and declares the edges that change along that column.
}
\usage{
compare(data, group = NULL, ..., moderator = NULL, adjust = NULL, where = NULL,
        keep = NULL, drop = NULL, subject = NULL, time = NULL, transform = NULL,
        alpha = NULL, fdr = NULL, seed = NULL, threads = NULL)
}
\arguments{
  \item{data}{a \link[=precisio-package]{Bioconductor container}, or a data frame or a matrix
    with samples in rows; or a named list of those, as layers. Text columns, identifiers, counters
    and two-valued codes are labels, not variables; the printed result names them.}
  \item{group}{the name of the column that holds the groups, or one label for each row.}
  \item{moderator, adjust, where, keep, drop, subject, time, transform, alpha, fdr, seed, threads}{the common options.}
  \item{\dots}{named options, listed below. \code{NULL} stands for the default.}
}
\section{Options}{
\Sexpr[stage=build,results=rd]{precisio:::options_rd("compare")}
}
\value{
A \link{precisio_result} with \code{differences}, \code{contrasts} and \code{tests}, a global
\code{p_value} in \code{summary}, each edge's \code{status} in \code{edges}, and one \code{network},
\code{precision} and \code{pcor} for each group.
}
\seealso{\code{vignette("case-control", package = "precisio")}}
\examples{
fit <- compare(iris, "Species", seed = 1, threads = 2)
fit$differences
plot(fit)
compare(attitude, moderator = "rating", seed = 1, threads = 2)$summary$p_value
}
