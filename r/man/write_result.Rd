\name{write_result}
\alias{write_result}
\alias{write_report}
\title{Write a Result's Files or Report}
\description{
\code{write_result} writes the files that the \command{precisio} command would: tables, matrices,
GraphML and the report. It replaces an earlier result in the folder, touches no other file, and
leaves the folder as it was if it fails. \code{write_report} writes the self-contained HTML page
alone.
}
\usage{
write_result(x, folder)
write_report(x, file = tempfile("report", fileext = ".html"))
}
\arguments{
  \item{x}{a \link{precisio_result}, which may have been saved and read again.}
  \item{folder, file}{where to write.}
}
\value{The path, invisibly.}
\examples{
fit <- network(swiss, seed = 1, threads = 2)
list.files(write_result(fit, tempfile()))
if (interactive()) browseURL(write_report(fit))
}
