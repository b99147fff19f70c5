\name{simulate_data}
\alias{simulate_data}
\title{A Table with a Known Answer}
\description{
Draws normal rows from a known precision matrix. This is the command's \code{simulate}.
}
\usage{
simulate_data(...)
}
\arguments{
  \item{\dots}{named options, listed below. \code{NULL} stands for the default.}
}
\section{Options}{
\Sexpr[stage=render,results=rd]{precisio:::options_rd("simulate")}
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
