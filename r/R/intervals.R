# The credible intervals of the edges and centralities, as tables and as pictures.

edge_names <- function(edges, name = identity) {
  sprintf("%s ~~ %s", name(edges$source), name(edges$target))
}

# An interval is of the posterior mean, which under a paper's rule is not the edge's `pcor`.
edge_intervals <- function(edges) {
  pcor <- if (all(is.na(edges[["posterior_pcor"]]))) edges$pcor else edges$posterior_pcor
  interval_table("partial correlation", edge_names(edges),
                 edges[["group"]], pcor, edges[["lower"]], edges[["upper"]])
}

centrality_intervals <- function(nodes, groups) {
  bounded <- grep("_lower(_[0-9]+)?$", names(nodes), value = TRUE)
  measures <- union("strength", sub("_lower(_[0-9]+)?$", "", bounded))
  apart <- "strength_1" %in% names(nodes)
  suffixes <- if (apart) paste0("_", seq_along(groups)) else ""
  parts <- Map(function(measure, g) {
    column <- function(part) nodes[[paste0(measure, part, suffixes[g])]]
    interval_table(chartr("_", " ", measure), nodes$name, if (apart) groups[g],
                   column(""), column("_lower"), column("_upper"))
  }, rep(measures, each = length(suffixes)), seq_along(suffixes))
  rows <- do.call(rbind, unname(parts))
  rows[!is.na(rows$value), ]
}

interval_table <- function(measure, name, group, value, lower, upper) {
  columns <- list(measure = measure, name = name, group = group, value = value, lower = lower,
                  upper = upper)
  list2DF(lapply(columns, function(x) rep_len(if (length(x)) x else NA, length(name))))
}

is_within <- function(x, low, high) is.numeric(x) && isTRUE(x >= low & x <= high)

confint.precisio_result <- function(object, parm, level = 0.95, group = NULL, ...) {
  if (!is_within(level, 0, 1)) refuse("`level` must be a number between 0 and 1")
  edges <- edges_of(object, group)
  rows <- edge_intervals(edges)
  tails <- (1 + c(-level, level)) / 2
  bounds <- if (level == 0.95) cbind(rows$lower, rows$upper) else quantiles_of(object, edges, tails)
  prefix <- if (is.null(group) && !is.null(edges[["group"]])) sprintf("%s: ", edges$group) else ""
  dimnames(bounds) <- list(sprintf("%s%s", prefix, rows$name), paste(signif(100 * tails, 4), "%"))
  if (missing(parm)) return(bounds)
  unknown <- if (is.numeric(parm)) parm[parm > nrow(bounds)] else setdiff(parm, rownames(bounds))
  if (length(unknown)) refuse("`parm` has no edge called ", toString(unknown))
  bounds[parm, , drop = FALSE]
}

quantiles_of <- function(x, edges, tails) {
  bounds <- matrix(NA_real_, nrow(edges), 2)
  ends <- as.matrix(number_ends(edges, x$nodes$name)[c("source", "target")])
  group <- if (is.null(edges[["group"]])) character(nrow(edges)) else edges$group
  for (at in split(seq_along(group), group, drop = TRUE)) {
    draws <- posterior_of(x, function(pcor) pcor[ends[at, , drop = FALSE]], edges[["group"]][at[1]])
    bounds[at, ] <- t(apply(as.matrix(draws), 2, stats::quantile, tails))
  }
  bounds
}

# The `top` names with the largest first measure, from the bottom line up.
strongest_names <- function(rows, top) {
  if (!is_within(top, 1, Inf)) refuse("`top` must be 1 or more")
  if (nrow(rows) == 0) refuse("there is no edge to draw")
  rows <- rows[rows$measure == rows$measure[1], ]
  values <- split(rows$value, factor(rows$name, unique(rows$name)))
  values <- values[order(-vapply(values, function(x) max(abs(x)), 0))]
  names(sort(vapply(utils::head(values, top), mean, 0)))
}

# Adds each bar's colour and height. The groups share a name's line.
place_intervals <- function(rows, shown, key) {
  group <- match(rows$group, names(key))
  rows$colour <- ifelse(is.na(group), "grey20", key[group])
  rows$at <- match(rows$name, shown) +
    ifelse(is.na(group), 0, 0.35 - 0.7 * (group - 0.5) / length(key))
  rows[!is.na(rows$at), ]
}

interval_title <- function(rows, count) {
  all <- length(unique(rows$name))
  paste0(if (!all(is.na(rows$lower))) "95% credible intervals",
         if (count < all) sprintf(" (the %d strongest of %d)", count, all))
}

# A panel for each measure. `label` gives the texts of the rows' names.
plot_intervals <- function(rows, label, top, main, legend) {
  shown <- strongest_names(rows, top)
  groups <- unique(stats::na.omit(rows$group))
  key <- stats::setNames(colours_for(length(groups), group_colours), groups)
  placed <- place_intervals(rows, shown, key)
  panels <- split(placed, factor(placed$measure, unique(placed$measure)))
  several <- length(panels) > 1
  before <- graphics::par(no.readonly = TRUE)[c(if (several) c("mfrow", "cex", "oma"), "mar")]
  on.exit(graphics::par(before))
  if (several) graphics::par(mfrow = c(1, length(panels)), cex = 1)
  size <- min(0.8, 4.5 * graphics::par("fin")[2] / length(shown))
  left <- min(max(graphics::strwidth(label(shown), "inches", cex = size)) + 0.1,
              graphics::par("fin")[1] * length(panels) / 2)
  if (several) graphics::par(omi = c(0, left, 0, 0))
  graphics::par(mai = c(0.75, 0.1 + left * !several, 0.5 + 0.2 * (length(key) > 0), 0.1))
  for (k in seq_along(panels)) {
    draw_intervals(panels[[k]], length(shown), names(panels)[k], size)
    if (k == 1) {
      graphics::axis(2, seq_along(shown), label(shown), tick = FALSE, las = 2, cex.axis = size,
                     line = -0.7, gap.axis = -1, xpd = NA)
    }
  }
  draw_heading(c(main, interval_title(rows, length(shown)), "")[1], if (legend) key, several)
}

draw_intervals <- function(rows, count, measure, size) {
  graphics::plot.new()
  graphics::plot.window(range(0, rows$value, rows$lower, rows$upper, na.rm = TRUE),
                        c(0.5, count + 0.5), yaxs = "i")
  graphics::abline(h = seq_len(count), col = "grey93")
  graphics::abline(v = 0, col = "grey60")
  graphics::segments(rows$lower, rows$at, rows$upper, col = rows$colour, lwd = 1.3)
  graphics::points(rows$value, rows$at, pch = 19, col = rows$colour, cex = 0.8 * size)
  graphics::axis(1, cex.axis = 0.7, mgp = c(0, 0.5, 0))
  graphics::mtext(measure, 1, 1.8, cex = 0.8)
}

# Above the one panel, or above the `whole` page.
draw_heading <- function(title, key, whole) {
  units <- if (whole) "ndc" else "nfc"
  x <- graphics::grconvertX(0.5, units)
  below <- function(inches) {
    graphics::grconvertY(graphics::grconvertY(1, units, "inches") - inches, "inches")
  }
  graphics::text(x, below(0.25), title, font = 2, cex = 0.9, xpd = NA)
  if (length(key)) {
    graphics::legend(x, below(0.53), names(key), col = key, pch = 19, cex = key_size,
                     horiz = TRUE, xjust = 0.5, yjust = 0.5, bty = "n", xpd = NA)
  }
}
