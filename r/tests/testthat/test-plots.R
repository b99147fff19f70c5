two_blocks <- blocks(simulate_data(model = "dense", blocks = 2, p = 6, n = 400, seed = 1)$data)
variables <- two_blocks$nodes$name

# The arguments of each call to a routine of the graphics engine that a plot makes.
drawn <- function(routine, ..., x = two_blocks) {
  grDevices::pdf(NULL)
  on.exit(grDevices::dev.off())
  grDevices::dev.control("enable")
  plot(x, ...)
  calls <- lapply(grDevices::recordPlot()[[1]], `[[`, 2)
  lapply(Filter(function(call) identical(call[[1]]$name, routine), calls), `[`, -1)
}

texts <- function(...) unlist(lapply(drawn("C_text", ...), `[[`, 2), use.names = FALSE)

# Each node's label, place and colour.
nodes_drawn <- function(...) {
  points <- Filter(function(call) call[[2]] == "p", drawn("C_plotXY", ..., legend = FALSE))[[1]]
  data.frame(label = texts(..., legend = FALSE), x = points[[1]]$x, y = points[[1]]$y,
             colour = points[[6]])
}

test_that("blocks have their own colours, and a legend names them", {
  nodes <- nodes_drawn()
  block <- two_blocks$nodes$block[match(nodes$label, variables)]
  expect_equal(match(nodes$colour, unique(nodes$colour)), block)
  expect_true(all(c("positive", "negative", "block 1", "block 2") %in% texts()))
  expect_true(all(c("pcor -1", "block 2") %in% texts("matrix")))
  expect_setequal(texts(legend = FALSE), variables)
})

test_that("edges can carry their partial correlations", {
  values <- sprintf("%.2f", two_blocks$edges$pcor)
  expect_equal(texts(edge_labels = TRUE, legend = FALSE)[seq_along(values)], values)
  expect_equal(sort(texts("matrix", edge_labels = TRUE, legend = FALSE)), sort(rep(values, 2)))
})

test_that("groups and labels go by position or by name", {
  for (groups in list(rep(c("odd", "even"), 3), list(odd = c(1, 3, 5), even = variables[2 * 1:3]),
                      setNames(rep(c("even", "odd"), 3), rev(variables)))) {
    nodes <- nodes_drawn(groups = groups, labels = 1:6)
    expect_equal(nodes$colour == nodes$colour[nodes$label == 1], as.integer(nodes$label) %% 2 == 1)
    expect_true(all(c("odd", "even") %in% texts(groups = groups)))
  }
  expect_setequal(texts(labels = c(V2 = "two"), legend = FALSE), replace(variables, 2, "two"))
  expect_equal(unique(texts(labels = FALSE, legend = FALSE)), "")
})

test_that("a layout places each variable", {
  layout <- cbind(1:6, c(0, 1))
  for (given in list(layout, `rownames<-`(layout, variables)[6:1, ])) {
    nodes <- nodes_drawn(layout = given, groups = c(2, 1, 2, 1, 2, 1))
    expect_equal(as.matrix(nodes[match(variables, nodes$label), c("x", "y")]),
                 sweep(layout, 2, c(3.5, 0.5)) / 2.5, ignore_attr = TRUE)
  }
  skip_if_not_installed("igraph")
  nodes <- nodes_drawn(layout = "spring")
  apart <- as.matrix(dist(nodes[c("x", "y")]))
  same <- outer(nodes$colour, nodes$colour, "==")
  expect_lt(mean(apart[same & apart > 0]), mean(apart[!same]))
})

test_that("some of the variables can be drawn, and of a wide table those around the strongest", {
  expect_setequal(texts(variables = variables[5:6], labels = letters[1:6], legend = FALSE),
                  c("e", "f"))
  wide <- as_wide(simulate_data(model = "chain", p = 120, n = 5, seed = 1))
  expect_setequal(texts(x = wide, variables = "V9", legend = FALSE), paste0("V", 7:11))
  wide$nodes$strength[50] <- 9
  expect_message(shown <- texts(x = wide, labels = c(V1 = "far", V50 = "hub"), legend = FALSE),
                 "around V50")
  expect_setequal(shown, c("V48", "V49", "hub", "V51", "V52"))
  wide$edges <- wide$edges[0, ]
  expect_equal(texts(x = wide, variables = "V9", layout = "spring", legend = FALSE), "V9")
  expect_error(texts(variables = c("V1", "nobody")), "no variable called nobody")
})

test_that("arguments that cannot be used are not ignored in silence", {
  expect_error(texts(layout = "tree"), "`layout` must be", class = "precisio_input_error")
  expect_error(texts(layout = cbind(V1 = 1:2, 1:2)), "each of the 6")
  expect_error(texts(groups = c(nobody = "a")), "no variable called nobody")
  expect_error(texts(labels = c("a", "b")), "each of the 6")
  expect_warning(texts(theme = "colorblind"), "theme")
})

test_that("edges and centralities are drawn with their intervals", {
  rows <- stats::setNames(study, c(letters[1:6], "arm"))
  fit <- network(stats::setNames(chain, letters[1:6]), seed = 1, threads = 1)
  comparison <- network(rows, group = "arm", seed = 1, threads = 1)
  # The ends of each panel's bars from the top down, with the label beside each.
  bars <- function(...) {
    labels <- Filter(function(call) call[[1]] == 2, drawn("C_axis", ...))[[1]][[3]]
    lapply(drawn("C_segments", ...), function(call) {
      data.frame(label = labels[round(call[[2]])], lower = call[[1]], upper = call[[3]])
    })
  }
  expect_equal(bars("edges", x = fit)[[1]],
               data.frame(label = rownames(confint(fit)), fit$edges[c("lower", "upper")]))
  panels <- bars("centrality", x = comparison, group = "control", labels = c(e = "E"))
  nodes <- comparison$nodes
  expect_equal(panels[[1]], data.frame(label = sub("^e$", "E", nodes$name),
                                       lower = nodes$strength_lower_2,
                                       upper = nodes$strength_upper_2))
  expect_equal(panels[[2]]$upper, nodes$expected_influence_upper_2)
  expect_equal(bars("edges", x = fit, top = 2)[[1]]$lower, fit$edges$lower[1:2])
  expect_match(texts("edges", x = fit, top = 2), "the 2 strongest of 5")
  expect_true(all(c("case", "control") %in% texts("edges", x = comparison)))
  expect_length(bars("centrality", x = simulate_data(p = 5, n = 5, groups = 2, seed = 1)), 1)
  expect_error(texts("centrality", x = comparison, group = "placebo"), "case, control")
})
