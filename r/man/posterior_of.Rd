\name{posterior_of}
\alias{posterior_of}
\title{The Posterior of Any Function of the Network}
\description{
Applies a function to each of the draws of the network that a result keeps: 400, and down to 100
for a large network.
}
\usage{
posterior_of(x, f, group = NULL, ...)
}
\arguments{
  \item{x}{a result of \code{\link{analyze}}, \code{\link{network}}, \code{\link{blocks}} or
    \code{\link{compare}}.}
  \item{f}{a function of a matrix of partial correlations, which has the variables' names and ones
    on its diagonal. With several groups and no \code{group} it gets a list of them, by name. Of a
    wide table the matrices are sparse.}
  \item{group}{the label of one group.}
  \item{\dots}{further arguments of \code{f}.}
}
\details{
A draw has every pair that it does not set to zero, and not only the selected edges. Up to 64
variables all pairs can occur; past that, the 2,048 with the most evidence, or 16 for each variable.
}
\value{
A vector with a value for each draw; or where \code{f} returns several, a matrix with a row for each
draw.
}
\seealso{The fields \code{more_central} and \code{larger_edges} of a \link{precisio_result}.}
\examples{
fit <- network(swiss, seed = 1, threads = 2)
overall <- posterior_of(fit, function(pcor) sum(abs(pcor[upper.tri(pcor)])))
quantile(overall, c(0.025, 0.5, 0.975))

# The probability that each variable is the strongest.
strongest <- posterior_of(fit, function(pcor) names(which.max(colSums(abs(pcor)))))
prop.table(table(strongest))
}
