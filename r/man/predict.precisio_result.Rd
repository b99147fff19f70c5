\name{predict.precisio_result}
\alias{predict.precisio_result}
\title{Score, Classify and Fill In New Rows}
\description{
Applies a result's model to new rows. Columns are matched by name.
}
\usage{
\method{predict}{precisio_result}(object, newdata, ...)
}
\arguments{
  \item{object}{a result of \code{\link{analyze}}, \code{\link{network}} or \code{\link{compare}}.}
  \item{newdata}{a data frame or a matrix with the result's variables and covariates. A column of
    \code{NA} is predicted from the others.}
  \item{\dots}{named options, listed below. \code{NULL} stands for the default.}
}
\section{Options}{
\Sexpr[stage=build,results=rd]{precisio:::options_rd("predict")}
}
\value{
A \link{precisio_result} with three data frames:
\item{scores}{each row's \code{log_density}, its \code{p_value} of being this far out and, with
  groups, its likeliest \code{group} and that group's \code{probability}.}
\item{imputed}{the table with its missing cells filled in.}
\item{intervals}{those cells, with 95\% intervals.}
The model of a series judges each row given those before it, and adds two more:
\item{expected}{each cell's forecast from the earlier rows.}
\item{forecasts}{the row after each subject's last, with 95\% intervals.}
}
\examples{
fit <- network(iris[-(1:3), ], group = "Species", seed = 1, threads = 1)
new <- iris[1:3, 1:4]
new$Sepal.Width[2] <- NA
found <- predict(fit, new)
found$scores
found$intervals
}
