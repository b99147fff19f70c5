test_that("a moderator finds the edge that changes along it", {
  set.seed(2)
  rows <- chain[3:6]
  rows$age <- runif(400, 20, 80)
  rows$x <- rnorm(400)
  rows$y <- rnorm(400) + rows$x * (rows$age - 50) / 30
  along <- precisio::compare(rows, moderator = "age", seed = 1, threads = 2)
  found <- along$differences[1, ]
  expect_identical(c(found$source, found$target), c("x", "y"))
  expect_true(found$pcor_a < -0.3 && found$pcor_b > 0.3)
  expect_equal(as.numeric(sub("age = ", "", c(found$group_a, found$group_b))),
               unname(quantile(rows$age, c(0.1, 0.9))), tolerance = 0.01)
  expect_identical(colnames(coef(along)), setdiff(names(rows), "age"))
  expect_output(print(along), "changes along age")
  expect_true("differences.csv" %in% list.files(write_result(along, tempfile())))
  expect_error(analyze(study, moderator = "arm"), "use `group`", class = "precisio_input_error")
})
