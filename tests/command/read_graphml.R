# Reads a GraphML file with igraph, and writes what it saw as CSV.
graph <- igraph::read_graph(commandArgs(trailingOnly = TRUE), "graphml")
stopifnot(!igraph::is_directed(graph), igraph::is_weighted(graph), igraph::is_simple(graph))
write.csv(data.frame(name = igraph::V(graph)$name), "igraph-nodes.csv", row.names = FALSE)
write.csv(igraph::as_data_frame(graph), "igraph-edges.csv", row.names = FALSE)
