# Pictures of a network. Variables keep their places from group to group.

# Told apart with any colour vision, and the same as in the report.
sign_colours <- c(negative = "#D55E00", positive = "#0072B2")
part_colours <- c("#44AA99", "#DDCC77", "#AA4499", "#88CCEE", "#332288", "#999933", "#CC6677",
                  "#117733")
group_colours <- c("#332288", "#44AA99", "#CC6677", "#999933", "#88CCEE", "#AA4499")
plain_colour <- "#C3C9D2"

# As many variables as the report draws around one.
most_neighbours <- 60

plot.precisio_result <- function(x, type = c("network", "matrix", "centrality", "edges"),
                                 group = NULL, main = NULL, layout = "circle", groups = NULL,
                                 labels = TRUE, edge_labels = FALSE, legend = TRUE,
                                 variables = NULL, top = 50, ...) {
  chkDots(...)
  type <- match.arg(type)
  if (type %in% c("network", "matrix")) {
    plot_networks(x, part_to_draw(x, variables), type, group, main, layout, groups, labels,
                  edge_labels, legend)
  } else {
    part <- if (is.null(variables)) x else part_to_draw(x, variables)
    name <- function(drawn) label_for(drawn, labels, x$nodes$name)
    edges <- edges_of(part, group)
    if (type == "edges") {
      of_edge <- function(drawn) edge_names(edges, name)[match(drawn, edge_names(edges))]
      plot_intervals(edge_intervals(edges), of_edge, top, main, isTRUE(legend))
    } else {
      rows <- centrality_intervals(part$nodes, x$summary[["groups"]])
      if (!is.null(group)) rows <- rows[rows$group %in% c(group, NA), ]
      plot_intervals(rows, name, top, main, isTRUE(legend))
    }
  }
  invisible(x)
}

plot_networks <- function(whole, x, type, group, main, layout, groups, labels, edge_labels,
                          legend) {
  draw <- switch(type, network = draw_network, matrix = draw_matrix)
  shown <- if (is.null(group)) x$summary[["groups"]] else group
  panels <- if (length(shown)) lapply(shown, edges_of, x = x) else list(edges_of(x, NULL))
  titles <- rep_len(if (is.null(main)) c(shown, "") else main, length(panels))
  scene <- set_scene(x$nodes, x$edges, whole$nodes$name, layout, groups, labels)
  scene[c("edge_labels", "legend")] <- list(isTRUE(edge_labels), isTRUE(legend))
  scene$faint <- any(x$edges[["status"]] %in% "differs")
  if (length(panels) > 1) {
    before <- graphics::par(mfrow = panel_grid(length(panels)))
    on.exit(graphics::par(before))
  }
  for (k in seq_along(panels)) {
    draw(scene, number_ends(panels[[k]], scene$names), titles[k], keyed = k == length(panels))
  }
}

# The result with only these variables and the edges among them.
part_to_draw <- function(x, variables) {
  nodes <- field_of(x, "nodes")
  edges <- field_of(x, "edges")
  if (is.null(variables)) {
    if (!isTRUE(x$summary[["wide"]])) return(x)
    variables <- nodes$name[which.max(nodes$strength)]
    message("Drawing those around ", variables, ", the strongest of the ", nrow(nodes),
            " variables; `variables` chooses others.")
  }
  unknown <- setdiff(variables, nodes$name)
  if (length(unknown)) refuse("`variables` has no variable called ", toString(unknown))
  if (length(variables) == 0) refuse("`variables` must name at least one")
  if (length(variables) == 1) variables <- neighbourhood(variables, edges)
  x$nodes <- nodes[nodes$name %in% variables, ]
  x$edges <- edges[edges$source %in% variables & edges$target %in% variables, ]
  x
}

# A variable, its neighbours and theirs, by the strongest edges.
neighbourhood <- function(found, edges) {
  edges <- edges[order(-edges$weight), ]
  for (step in 1:2) {
    touching <- edges[edges$source %in% found | edges$target %in% found, ]
    found <- utils::head(union(found, rbind(touching$source, touching$target)), most_neighbours)
  }
  found
}

# The rows and columns that give the largest square panels on this device.
panel_grid <- function(count) {
  rows <- seq_len(count)
  columns <- ceiling(count / rows)
  device <- graphics::par("din")
  best <- which.max(pmin(device[1] / columns, device[2] / rows))
  c(rows[best], columns[best])
}

number_ends <- function(edges, names) {
  edges$source <- match(edges$source, names)
  edges$target <- match(edges$target, names)
  edges
}

# What all panels share, with the variables in the order in which they are drawn.
set_scene <- function(nodes, edges, variables, layout, groups, labels) {
  if (is.null(groups) && !is.null(nodes[["layer"]])) {
    groups <- stats::setNames(factor(nodes$layer, unique(nodes$layer)), nodes$name)
  }
  parts <- if (is.null(groups)) found_parts(nodes) else given_parts(groups, variables, nodes$name)
  order <- arrange(parts$rank, number_ends(edges, nodes$name))
  names <- nodes$name[order]
  list(names = names, labels = label_for(names, labels, variables),
       colours = parts$colours[order], key = parts$key, size = min(0.8, 32 / length(names)),
       ring = identical(layout, "circle"), points = place(layout, variables, names, edges))
}

label_for <- function(drawn, labels, variables) {
  if (isTRUE(labels) || isFALSE(labels)) {
    return(if (labels) drawn else character(length(drawn)))
  }
  labels <- as.character(by_variable(labels, variables, drawn, "labels"))
  ifelse(is.na(labels), drawn, labels)
}

colours_for <- function(count, palette) {
  if (count > length(palette)) grDevices::hcl.colors(count, "Dark 3") else palette[seq_len(count)]
}

# One value for each of `drawn`, from a vector in the order of `variables` or with their names.
by_variable <- function(values, variables, drawn, argument) {
  if (is.null(names(values))) {
    if (length(values) != length(variables)) {
      refuse("`", argument, "` must have names, or a value for each of the ", length(variables),
             " variables")
    }
    return(values[match(drawn, variables)])
  }
  unknown <- setdiff(names(values), variables)
  if (length(unknown)) refuse("`", argument, "` has no variable called ", toString(unknown))
  unname(values[match(drawn, names(values))])
}

# The blocks, or the modules if finer: each variable's `rank` and colour, and the colours' `key`.
found_parts <- function(nodes) {
  finer <- length(unique(nodes[["module"]])) > length(unique(nodes[["block"]]))
  noun <- if (finer) "module" else "block"
  rank <- if (is.null(nodes[[noun]])) rep(1L, nrow(nodes)) else nodes[[noun]]
  numbers <- sort(unique(rank))
  rank <- match(rank, numbers)
  sizes <- tabulate(rank)
  if (length(sizes) == 1) {
    return(list(rank = rank, colours = rep(plain_colour, length(rank)), key = character()))
  }
  colours <- ifelse(sizes == 1, "white", part_colours[cumsum(sizes > 1)])
  titles <- ifelse(sizes == 1, paste(noun, "of one"), paste(noun, numbers))
  titles[is.na(colours)] <- paste0("other ", noun, "s")
  colours[is.na(colours)] <- plain_colour
  key <- stats::setNames(colours, titles)[!duplicated(titles)]
  list(rank = rank, colours = colours[rank], key = key)
}

# The same from a label for each variable, or from a list of each part's variables.
given_parts <- function(groups, variables, drawn) {
  if (is.list(groups)) {
    titles <- if (is.null(names(groups))) seq_along(groups) else names(groups)
    members <- lapply(groups, function(one) if (is.numeric(one)) variables[one] else one)
    groups <- factor(rep(titles, lengths(members)), unique(titles))
    names(groups) <- unlist(members)
  }
  part <- factor(by_variable(groups, variables, drawn, "groups"))
  key <- colours_for(nlevels(part), part_colours)
  list(rank = as.integer(part), colours = ifelse(is.na(part), "white", key[part]),
       key = stats::setNames(key, levels(part)))
}

# An order that keeps parts together, and each variable near those that it is tied to.
arrange <- function(rank, edges) {
  from <- factor(c(edges$source, edges$target), seq_along(rank))
  partners <- split(c(edges$target, edges$source), from)
  weights <- split(rep(edges$weight, 2), from)
  turn <- pull <- numeric(length(rank))
  for (k in seq_along(turn)) {
    chosen <- which.max(ifelse(turn > 0, -1, pull))
    turn[chosen] <- k
    pull <- 0.7 * pull + replace(numeric(length(rank)), partners[[chosen]], weights[[chosen]])
  }
  order(rank, turn)
}

# The places of those `drawn`, within a square from -1 to 1.
place <- function(layout, variables, drawn, edges) {
  angle <- pi / 2 - 2 * pi * (seq_along(drawn) - 1) / length(drawn)
  ring <- cbind(cos(angle), sin(angle))
  if (identical(layout, "circle")) return(ring)
  if (identical(layout, "spring")) {
    need_package("igraph")
    graph <- igraph::graph_from_data_frame(unique(edges[c("source", "target")]), FALSE,
                                           data.frame(name = drawn))
    points <- igraph::layout_with_kk(graph, ring)
  } else {
    layout <- as.matrix(layout)
    rows <- stats::setNames(seq_len(nrow(layout)), rownames(layout))
    points <- if (is.numeric(layout) && ncol(layout) == 2) {
      layout[by_variable(rows, variables, drawn, "layout"), , drop = FALSE]
    }
    if (is.null(points) || !all(is.finite(points))) {
      refuse("`layout` must be \"circle\", \"spring\", or a matrix of x and y for each variable")
    }
  }
  points <- sweep(points, 2, colMeans(apply(points, 2, range)))
  points / max(abs(points), .Machine$double.xmin)
}
