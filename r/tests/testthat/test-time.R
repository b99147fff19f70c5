test_that("a diary gives three networks, and forecasts", {
  truth <- simulate_data(model = "chain", p = 4, n = 30, subjects = 30, autoregression = 0.4,
                         lags = 1, lag_size = 0.4)
  diary <- transform(truth$data, day = (time - 1) %/% 10, beep = (time - 1) %% 10, time = NULL)
  fit <- network(diary, subject = "subject", time = c("day", "beep"), draws = 200)
  expect_lt(max(abs(fit$lagged - truth$lagged)), 0.12)
  expect_equal(fit$lagged[cbind(fit$temporal$source, fit$temporal$target)], fit$temporal$effect)
  expect_named(fit$between, names(fit$edges))
  made <- predict(fit, diary)
  expect_equal(nrow(made$forecasts), 30 * 4)
  errors <- (made$expected - diary[1:4])[diary$day == 2 & diary$beep > 0, ]
  expect_lt(mean(as.matrix(errors) %*% truth$precision * as.matrix(errors)), 1.15)
})
