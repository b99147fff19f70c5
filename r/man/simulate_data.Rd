\name{simulate_data}
\alias{simulate_data}
\title{A Table with a Known Answer}
\description{
Draws rows from a known precision matrix. This is the command's \code{simulate}.
}
\usage{
simulate_data(truth = NULL, ..., model = NULL, p = NULL, n = NULL, groups = NULL,
              seed = NULL)
}
\arguments{
  \item{truth}{\code{NULL} for one of the built-in models, or a result or a network, as in
    \code{\link{plan}}. Rows from a result are in the units of its table.}
  \item{model, p, n, groups, seed}{the common options.}
  \item{\dots}{named options, listed below. \code{NULL} stands for the default.}
}
\section{Options}{
\Sexpr[stage=build,results=rd]{precisio:::options_rd("simulate")}
}
\value{
A \link{precisio_result} with the table in \code{data} and the true \code{precision}.
}
\seealso{\code{\link{network}}}
\examples{
truth <- simulate_data(model = "circle", p = 6, n = 200, seed = 1)
head(truth$data)
truth$precision
}
