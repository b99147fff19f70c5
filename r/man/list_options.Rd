\name{list_options}
\alias{list_options}
\title{The Options of a Verb}
\description{
Lists what a verb takes in \code{\dots}: the command's flags, with \code{_} for \code{-}.
}
\usage{
list_options(verb)
}
\arguments{
  \item{verb}{the name of a verb, such as \code{"network"}.}
}
\value{
A data frame with the columns \code{name}, \code{kind}, \code{default}, \code{choices} and
\code{help}. Defaults are spelled as on the command line.
}
\examples{
list_options("solve_precision")
}
