test_that("held-out rows are classified, and a gap is filled near the regression's value", {
  held <- seq(1, 150, by = 3)
  fit <- unserialize(serialize(network(iris[-held, ], group = "Species", seed = 1), NULL))
  new <- iris[held, 4:1]
  new$Sepal.Width[1] <- NA
  found <- predict(fit, new)
  expect_gt(mean(found$scores$group == iris$Species[held]), 0.9)
  line <- lm(Sepal.Width ~ Sepal.Length, iris[setdiff(1:50, held), ])
  expect_equal(found$imputed$Sepal.Width[1], predict(line, new[1, ])[[1]], tolerance = 0.05)
  expect_equal(found$imputed[-1, ], new[-1, ], ignore_attr = TRUE)
  expect_error(predict(fit, new[-1]), "no column 'Petal.Width'")
})

test_that("a column of NA is predicted, and a factor's levels are matched by their words", {
  rows <- simulate_data(p = 4, n = 400, seed = 1)$data
  words <- c("low", "middle", "high")
  rows$V1 <- cut(rows$V1, c(-Inf, -0.5, 0.5, Inf), words, ordered_result = TRUE)
  fit <- network(rows, seed = 1)
  high <- droplevels(rows[rows$V1 == "high", ])
  expect_equal(predict(fit, high)$scores$p_value,
               predict(fit, rows)$scores$p_value[rows$V1 == "high"])
  expect_gt(cor(predict(fit, transform(rows, V2 = NA))$imputed$V2, rows$V2), 0.6)
})

test_that("plan and simulate_data take a result, edges or named matrices", {
  edges <- data.frame(source = c("a", "b"), target = c("b", "c"), pcor = c(0.5, -0.3))
  truth <- simulate_data(edges, n = 10)
  expect_equal(truth$pcor["b", "c"], -0.3)
  expect_equal(plan(truth, n = 500, repeats = 3, seed = 1)$plan$sensitivity, 1)
  two <- list(sick = truth$pcor, well = diag(3))
  expect_equal(unique(simulate_data(two, matrix = "pcor")$data$group), names(two))
  expect_equal(plan(two, n = 300, matrix = "pcor", repeats = 3, seed = 1)$plan$power, 1)
})
