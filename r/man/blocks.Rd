\name{blocks}
\alias{blocks}
\title{Which Variables Fall into Independent Groups}
\description{
Finds blocks of variables with no dependence between them, by a prior on the Fiedler value of
the network.
}
\usage{
blocks(data, ..., group = NULL, adjust = NULL, where = NULL, keep = NULL, drop = NULL,
       subject = NULL, time = NULL, transform = NULL, blocks = NULL, seed = NULL,
       threads = NULL)
}
\arguments{
  \item{data}{a \link[=precisio-package]{Bioconductor container}, or a data frame or a matrix
    with samples in rows; or a named list of those, as layers. Text columns, identifiers, counters
    and two-valued codes are labels, not variables; the printed result names them.}
  \item{group, adjust, where, keep, drop, subject, time, transform, blocks, seed, threads}{the common options.}
  \item{\dots}{named options, listed below. \code{NULL} stands for the default.}
}
\section{Options}{
\Sexpr[stage=build,results=rd]{precisio:::options_rd("blocks")}
}
\value{
A \link{precisio_result} with each variable's \code{block} in \code{nodes}, the evidence for each
number of blocks in \code{partitions}, \code{comembership}, the network in \code{edges} and
\code{network}, and the Fiedler prior's estimate in \code{precision} and \code{pcor}.
}
\seealso{\code{\link{analyze}}}
\examples{
table <- simulate_data(model = "block", p = 10, n = 300, seed = 1)$data
fit <- blocks(table, seed = 1, threads = 2)
split(fit$nodes$name, fit$nodes$block)
}
