# One panel of a plot: a network or a matrix. The last panel is `keyed`, and has the legend.

key_size <- 0.75
edge_width <- function(size) 0.5 + 8 * size

# The rows of a legend: each key's text, and a line or a point.
line_keys <- function(text, col, lwd) data.frame(text, col, lwd, pch = NA, fill = NA)

point_keys <- function(colours, pch = 21) {
  if (length(colours)) {
    data.frame(text = names(colours), col = "grey20", lwd = NA, pch, fill = unname(colours))
  }
}

# Starts a panel with `margins` in inches, and below them room for the legend, which it returns.
start_panel <- function(keys, margins) {
  widest <- max(0, graphics::strwidth(keys$text, "inches", cex = key_size))
  line <- key_size * graphics::par("cex") * graphics::par("cin")[2]
  columns <- max(1, min(NROW(keys), floor(graphics::par("fin")[1] / (widest + 3.5 * line))))
  height <- if (is.null(keys)) 0 else (ceiling(nrow(keys) / columns) + 1) * line
  graphics::par(mai = margins + c(min(height, graphics::par("fin")[2] / 3), 0, 0, 0))
  function() {
    if (is.null(keys)) return()
    graphics::legend(graphics::grconvertX(0.5, "nfc"), graphics::grconvertY(0, "nfc"), keys$text,
                     col = keys$col, lwd = keys$lwd, pch = keys$pch, pt.bg = keys$fill,
                     pt.cex = 1.3, pt.lwd = 0.7, seg.len = 1.3, ncol = columns, cex = key_size,
                     xjust = 0.5, yjust = 0, bty = "n", xpd = NA)
  }
}

network_keys <- function(scene) {
  rbind(line_keys(c("positive", "negative"), unname(rev(sign_colours)), 3),
        line_keys(c("pcor 0.2", "pcor 0.5"), "grey40", edge_width(c(0.2, 0.5))),
        if (scene$faint) line_keys("no difference found", "grey85", 3),
        point_keys(scene$key))
}

draw_network <- function(scene, edges, title, keyed) {
  before <- graphics::par("mar")
  on.exit(graphics::par(mar = before))
  add_legend <- start_panel(if (scene$legend) network_keys(scene), c(0, 0, 0.4, 0))
  graphics::plot.new()
  label <- max(graphics::strwidth(scene$labels, "inches", cex = scene$size))
  share <- label / (min(graphics::par("pin")) / 2)
  reach <- 1.1 / (1 - min(share, 0.6) / if (scene$ring) 1 else 2)
  graphics::plot.window(c(-reach, reach), c(-reach, reach), asp = 1, xaxs = "i", yaxs = "i")
  draw_edges(scene, edges)
  graphics::points(scene$points, pch = 21, col = "grey20", bg = scene$colours, lwd = 0.7,
                   cex = 2 * scene$size)
  draw_names(scene)
  graphics::title(title)
  if (keyed) add_legend()
}

draw_edges <- function(scene, edges) {
  colours <- strong <- sign_colours[1 + (edges$pcor > 0)]
  if (scene$faint) {
    same <- !edges$status %in% "differs"
    colours[same] <- grDevices::adjustcolor(colours[same], 0.25)
  }
  # On a ring edges bend inwards, so that one between neighbours stands clear of the rim.
  along <- seq(0, 1, 0.05)
  mix <- cbind(1 - along, along)^2 + (if (scene$ring) 0.7 else 1) * along * (1 - along)
  curves <- Map(function(a, b) mix %*% scene$points[c(a, b), ], edges$source, edges$target)
  for (e in seq_along(curves)) {
    graphics::lines(curves[[e]], col = colours[e], lwd = edge_width(edges$weight[e]))
  }
  if (scene$edge_labels && length(curves)) {
    middles <- t(vapply(curves, function(curve) curve[along == 0.5, ], numeric(2)))
    draw_values(middles, sprintf("%.2f", edges$pcor), strong, 0.85 * scene$size)
  }
}

draw_values <- function(at, texts, colours, size) {
  dx <- 0.55 * graphics::strwidth(texts, cex = size)
  dy <- 0.7 * graphics::strheight(texts, cex = size)
  graphics::rect(at[, 1] - dx, at[, 2] - dy, at[, 1] + dx, at[, 2] + dy, col = "white", border = NA)
  graphics::text(at, labels = texts, col = colours, cex = size)
}

# Names run outwards from a ring, and otherwise stand above their nodes.
draw_names <- function(scene) {
  if (!scene$ring) {
    return(graphics::text(scene$points, labels = scene$labels, pos = 3, cex = scene$size, xpd = NA))
  }
  for (i in seq_along(scene$labels)) {
    at <- 1.08 * scene$points[i, ]
    left <- at[1] < -1e-9
    graphics::text(at[1], at[2], scene$labels[i], srt = atan2(at[2], at[1]) * 180 / pi + 180 * left,
                   adj = c(left, 0.5), cex = scene$size, xpd = TRUE)
  }
}

draw_matrix <- function(scene, edges, title, keyed) {
  at <- seq_along(scene$names)
  pcor <- matrix(0, length(at), length(at))
  pcor[cbind(c(edges$source, edges$target), c(edges$target, edges$source))] <- edges$pcor
  shades <- grDevices::colorRampPalette(c(sign_colours[1], "white", sign_colours[2]))(101)
  steps <- stats::setNames(shades[seq(1, 101, 25)], paste("pcor", seq(-1, 1, 0.5)))
  label <- min(max(graphics::strwidth(scene$labels, "inches", cex = scene$size)) + 0.2,
               min(graphics::par("fin")) / 2.5)
  before <- graphics::par("mar", "pty")
  on.exit(graphics::par(before))
  graphics::par(pty = "s")
  add_legend <- start_panel(if (scene$legend) rbind(point_keys(steps, 22), point_keys(scene$key)),
                            c(label, label, 0.4, 0.1))
  graphics::image(at, at, pcor[, rev(at)], zlim = c(-1, 1), col = shades, axes = FALSE,
                  xlab = "", ylab = "", main = title)
  if (length(scene$key)) {
    graphics::points(at, rev(at), pch = 21, col = "grey20", bg = scene$colours, lwd = 0.7,
                     cex = 1.5 * scene$size)
  }
  if (scene$edge_labels && nrow(edges)) {
    cells <- which(pcor != 0, arr.ind = TRUE)
    graphics::text(cells[, 1], rev(at)[cells[, 2]], sprintf("%.2f", pcor[cells]),
                   cex = 0.7 * scene$size)
  }
  graphics::axis(1, at, scene$labels, tick = FALSE, las = 2, cex.axis = scene$size, line = -0.7)
  graphics::axis(2, at, rev(scene$labels), tick = FALSE, las = 2, cex.axis = scene$size,
                 line = -0.7)
  graphics::box()
  if (keyed) add_legend()
}
