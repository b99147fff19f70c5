\name{analyze}
\alias{analyze}
\title{Network, Blocks and Differences at Once}
\description{
Runs everything that applies to a table, with no tuning: the network, the blocks and, with
\code{group}, the differences between conditions.
}
\usage{
analyze(data, ..., group = NULL, moderator = NULL, adjust = NULL, where = NULL,
        keep = NULL, drop = NULL, subject = NULL, time = NULL, transform = NULL,
        fdr = NULL, seed = NULL, threads = NULL)
}
\arguments{
  \item{data}{a \link[=precisio-package]{Bioconductor container}, or a data frame or a matrix
    with samples in rows; or a named list of those, as layers. Text columns, identifiers, counters
    and two-valued codes are labels, not variables; the printed result names them.}
  \item{group, moderator, adjust, where, keep, drop, subject, time, transform, fdr, seed, threads}{the common options.}
  \item{\dots}{named options, listed below. \code{NULL} stands for the default.}
}
\section{Options}{
\Sexpr[stage=build,results=rd]{precisio:::options_rd("analyze")}
}
\value{
A \link{precisio_result} with the fields of \code{\link{network}} and \code{\link{blocks}},
and with \code{group} those of \code{\link{compare}}.
}
\seealso{\code{\link{write_report}}}
\examples{
fit <- analyze(swiss, seed = 1, threads = 2)
summary(fit)
plot(fit)
}
