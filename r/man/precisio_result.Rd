\name{precisio_result}
\alias{precisio_result}
\alias{print.precisio_result}
\alias{summary.precisio_result}
\alias{print.summary.precisio_result}
\alias{confint.precisio_result}
\alias{nobs.precisio_result}
\alias{coef.precisio_result}
\alias{as.data.frame.precisio_result}
\alias{plot.precisio_result}
\alias{as.igraph.precisio_result}
\alias{as_draws.precisio_result}
\title{Results and Their Methods}
\description{
A result is a list of data frames and matrices, named after the command's files. With groups, each
matrix is a list with one for each group.
}
\usage{
\method{print}{precisio_result}(x, ...)
\method{summary}{precisio_result}(object, rows = 10, ...)
\method{coef}{precisio_result}(object, type = NULL, group = NULL, ...)
\method{as.data.frame}{precisio_result}(x, row.names = NULL, optional = FALSE, what = NULL, ...)
\method{confint}{precisio_result}(object, parm, level = 0.95, group = NULL, ...)
\method{nobs}{precisio_result}(object, ...)
\method{plot}{precisio_result}(x, type = c("network", "matrix", "centrality", "edges"),
     group = NULL, main = NULL, layout = "circle", groups = NULL, labels = TRUE,
     edge_labels = FALSE, legend = TRUE, variables = NULL, top = 50, ...)
}
\arguments{
  \item{x, object}{a result.}
  \item{rows}{how many of the most connected variables to list.}
  \item{type}{for \code{coef}, the name of a matrix in the result: by default
    \code{"network"}, or where there is none \code{"posterior_pcor"}. For \code{plot}, the picture.}
  \item{group}{the label of one group; by default all.}
  \item{what}{the name of a table in the result: by default \code{"edges"}, or a simulation's
    \code{"data"}.}
  \item{parm}{the edges, by their numbers or by names such as \code{"a ~~ b"}; by default all.}
  \item{level}{the credible intervals' level. At 0.95 they are those of \code{edges}, and at any
    other the quantiles of the draws that \code{\link{posterior_of}} takes.}
  \item{top}{how many of the strongest edges or variables get their intervals drawn.}
  \item{main}{a title for each panel; by default the group's label.}
  \item{layout}{\code{"circle"}, \code{"spring"} (which needs igraph), or a matrix with x and y
    for each variable.}
  \item{groups}{what colours the variables, by default their modules or blocks: a label for each
    variable, or a named list with the names or numbers of each label's variables.}
  \item{labels}{texts in place of the variables' names, or \code{FALSE} for none.}
  \item{edge_labels}{whether to print the partial correlations on the edges.}
  \item{legend}{whether to draw a legend, which goes below the last panel.}
  \item{variables}{the names of the variables to draw, or one to draw with its neighbours and theirs:
    by default all, but of a wide table the strongest variable.}
  \item{row.names, optional}{as in \code{\link{as.data.frame}}.}
  \item{\dots}{ignored; \code{plot} warns of it.}
}
\section{Fields}{
\describe{
  \item{\code{summary}}{the findings, notes, settings, counts and diagnostics.}
  \item{\code{methods}}{what ran and what it found, as Markdown with references, for a paper.}
  \item{\code{edges}}{the network: one row for each edge that the data support at the false
    discovery rate \code{fdr}, with the posterior mean \code{pcor} of its partial correlation, the
    95\% credible interval, the \code{probability} of its sign, its \code{q_value}, and
    \code{weight}, the absolute \code{pcor}.}
  \item{\code{network}}{the same as a square matrix, which \code{qgraph::qgraph} plots as it is.}
  \item{\code{nodes}}{one row for each variable: its \code{kind}, \code{degree}, \code{module} and
    any \code{block}, and with intervals its \code{strength}, \code{expected_influence},
    \code{bridge_strength} and \code{predictability}. Bridges join modules, or the
    \code{communities} of the run: a vector of labels with the variables' names, a named list of each
    label's variables, or a data frame of variables and labels.}
  \item{\code{pairs}}{every pair, with a \code{bayes_factor} for an edge, and \code{evidence} that
    is \code{"present"}, \code{"absent"} or \code{"undecided"}. Past 500 variables, the candidates.}
  \item{\code{more_central}}{for each centrality, the probability that \code{variable} has more of it
    than \code{other}. It covers the 100 strongest variables, and any named in \code{rank}.}
  \item{\code{larger_edges}}{the \code{probability} that one edge is larger than another, for 100
    edges. \code{\link{posterior_of}} answers any other question.}
  \item{\code{hidden}}{each variable's \code{tie} to each hidden factor, if there are any. The
    network is given these factors. \code{hidden_scores} has each row's scores, and
    \code{hidden_labels} their quartiles by label.}
  \item{\code{temporal}, \code{lagged}}{in a series, the lagged effects that stand out, and the
    matrix of all of them with a row for each earlier variable. \code{nodes} then has
    \code{in_strength} and \code{out_strength}, and a comparison \code{temporal_differences}.}
  \item{\code{between}, \code{within}}{with subjects, the edges among their means and, where those
    lead, the edges within them.}
  \item{\code{precision}, \code{pcor}}{the estimate: a sparse matrix for the observed variables that
    fits about as well as the posterior. It may need entries that are not edges.}
  \item{\code{differences}}{one row for each declared difference and pair of groups.}
  \item{\code{contrasts}}{the same for every pair that is an edge in any group, declared or not.}
  \item{\code{tests}}{the tests of no difference, for the network, each module and each variable.}
}
Where \code{summary$wide} is true the result has no estimate, and \code{network} is a sparse
matrix of the package \pkg{Matrix}.
}
\section{Pictures}{
Positive partial correlations are blue and negative ones orange. Variables of one colour stay
together. Where some edges differ between groups, the others are faint. \code{layout},
\code{groups} and \code{labels} go by their names if they have any, and otherwise by the order of
\code{nodes}.

\code{"centrality"} and \code{"edges"} draw posterior means with their 95\% intervals, in a colour
for each group. A pair is drawn in the groups where it is an edge.
}
\section{Conversions}{
\code{igraph::as.igraph(x, group = NULL)} gives a graph with the columns of \code{nodes} and
\code{edges} as attributes; with groups and no \code{group}, it has an edge for each group.

\code{posterior::as_draws(x)} and its relatives give the draws of a run with
\code{save_draws = TRUE}, as the variable \code{precision}. With groups they are
\code{precision_1}, \code{precision_2} and so on, cut to the shortest group's length.
}
\value{
\code{summary} returns the field \code{summary} with a print method, \code{coef} a matrix or a list
of matrices, \code{confint} a matrix with a row for each edge, \code{nobs} the number of rows used,
and \code{as.data.frame} a data frame. \code{print} and \code{plot} return \code{x}
invisibly.
}
\examples{
fit <- network(swiss, seed = 1, threads = 2)
summary(fit)
coef(fit, "precision")
as.data.frame(fit, what = "nodes")
confint(fit)
plot(fit, "centrality")
plot(fit, groups = list(work = "Agriculture", school = c("Examination", "Education")),
     edge_labels = TRUE)
if (requireNamespace("igraph", quietly = TRUE)) igraph::strength(igraph::as.igraph(fit))
}
