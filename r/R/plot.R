# Pictures of a network. Variables keep their places from group to group.

# Told apart with any colour vision.
sign_colours <- c(negative = "#D55E00", positive = "#0072B2")

plot.precisio_result <- function(x, type = c("network", "matrix"), group = NULL, main = NULL, ...) {
  draw <- switch(match.arg(type), network = draw_network, matrix = draw_matrix)
  groups <- if (is.null(group)) x$summary[["groups"]] else group
  panels <- if (length(groups)) lapply(groups, edges_of, x = x) else list(edges_of(x, NULL))
  names <- arrange(field_of(x, "nodes"), field_of(x, "edges"))
  titles <- rep_len(if (is.null(main)) c(groups, "") else main, length(panels))
  if (length(panels) > 1) {
    layout <- graphics::par(mfrow = rev(grDevices::n2mfrow(length(panels))))
    on.exit(graphics::par(layout))
  }
  for (k in seq_along(panels)) {
    edges <- panels[[k]]
    edges$source <- match(edges$source, names)
    edges$target <- match(edges$target, names)
    draw(names, edges, titles[k], size = min(0.8, 32 / length(names)))
  }
  invisible(x)
}

# The names, with blocks kept together and each variable near those that it is tied to.
arrange <- function(nodes, edges) {
  ends <- cbind(match(edges$source, nodes$name), match(edges$target, nodes$name))
  ties <- matrix(0, nrow(nodes), nrow(nodes))
  ties[rbind(ends, ends[, 2:1])] <- edges$weight
  place <- pull <- numeric(nrow(nodes))
  for (k in seq_along(place)) {
    chosen <- which.max(ifelse(place > 0, -1, pull))
    place[chosen] <- k
    pull <- 0.7 * pull + ties[, chosen]
  }
  keys <- c(nodes[intersect(c("block", "module"), names(nodes))], list(place))
  nodes$name[do.call(order, unname(keys))]
}

draw_network <- function(names, edges, title, size) {
  margins <- graphics::par(mar = c(0, 0, 2, 0))
  on.exit(graphics::par(margins))
  graphics::plot.new()
  label <- max(graphics::strwidth(names, "inches", cex = size)) / (min(graphics::par("pin")) / 2)
  reach <- 1.1 / (1 - min(label, 0.6))
  graphics::plot.window(c(-reach, reach), c(-reach, reach), asp = 1, xaxs = "i", yaxs = "i")
  angle <- pi / 2 - 2 * pi * (seq_along(names) - 1) / length(names)
  x <- cos(angle)
  y <- sin(angle)
  colours <- sign_colours[1 + (edges$pcor > 0)]
  differs <- edges[["status"]] %in% "differs"
  if (any(differs)) {
    colours[!differs] <- grDevices::adjustcolor(colours[!differs], 0.25)
  }
  # Edges bend inwards, so that one between neighbours stands clear of the rim.
  along <- seq(0, 1, 0.05)
  mix <- cbind(1 - along, along)^2 + 0.7 * along * (1 - along)
  for (e in seq_len(nrow(edges))) {
    ends <- c(edges$source[e], edges$target[e])
    graphics::lines(mix %*% cbind(x[ends], y[ends]), col = colours[e],
                    lwd = 0.5 + 8 * edges$weight[e])
  }
  graphics::points(x, y, pch = 19, col = "grey25", cex = 1.5 * size)
  for (i in seq_along(names)) {
    left <- x[i] < -1e-9
    graphics::text(1.07 * x[i], 1.07 * y[i], names[i], srt = angle[i] * 180 / pi + 180 * left,
                   adj = c(left, 0.5), cex = size, xpd = TRUE)
  }
  graphics::title(title)
}

draw_matrix <- function(names, edges, title, size) {
  at <- seq_along(names)
  pcor <- matrix(0, length(at), length(at))
  pcor[cbind(c(edges$source, edges$target), c(edges$target, edges$source))] <- edges$pcor
  label <- min(max(graphics::strwidth(names, "inches", cex = size)) + 0.2,
               min(graphics::par("fin")) / 2.5)
  margins <- graphics::par(mai = c(label, label, 0.4, 0.1), pty = "s")
  on.exit(graphics::par(margins))
  colours <- grDevices::colorRampPalette(c(sign_colours[1], "white", sign_colours[2]))(101)
  graphics::image(at, at, pcor[, rev(at)], zlim = c(-1, 1), col = colours, axes = FALSE,
                  xlab = "", ylab = "", main = title)
  graphics::axis(1, at, names, tick = FALSE, las = 2, cex.axis = size, line = -0.7)
  graphics::axis(2, at, rev(names), tick = FALSE, las = 2, cex.axis = size, line = -0.7)
  graphics::box()
}
