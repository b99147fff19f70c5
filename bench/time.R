# Networks in time. Needs graphicalVAR and lme4 for the parts that name them.
#   Rscript bench/time.R [PART ...]
# The parts are faults, series, graphicalVAR, lme4, speed, groups and forecasts=FOLDER, where the
# folder has mood_diary.csv. REPEATS in the environment sets the number of tables.
source("bench/common.R")

repeats <- as.integer(Sys.getenv("REPEATS", "10"))
parts <- commandArgs(trailingOnly = TRUE)

# The precision matrix of pairs of variables with this partial correlation.
pairs_of <- function(p, pcor) {
  k <- diag(p)
  ends <- cbind(seq(1, p - 1, 2), seq(2, p, 2))
  k[ends] <- k[ends[, 2:1]] <- -pcor
  k
}

# Each variable's effect on itself, and so many on others. A row for each source.
lags_of <- function(p, own, count = p, size = 0.25) {
  repeat {
    a <- diag(own, p)
    a[sample(which(!diag(p)), count)] <- sample(c(-size, size), count, TRUE)
    if (max(Mod(eigen(a, only.values = TRUE)$values)) < 0.9) return(a)
  }
}

normal_rows <- function(n, k) matrix(rnorm(n * nrow(k)), n) %*% chol(solve(k))

# A table of `n` rows for each subject, with its standardised lags. Each subject's own lags stray
# from the common ones by `stray`.
draw_series <- function(a, k, n, subjects = 1, between = diag(nrow(a)), stray = 0) {
  p <- nrow(a)
  means <- normal_rows(subjects, between) * (subjects > 1)
  x <- do.call(rbind, lapply(seq_len(subjects), function(s) {
    own <- a + rnorm(p * p, sd = stray)
    d <- normal_rows(n + 30, k)
    for (t in 2:nrow(d)) d[t, ] <- d[t, ] + d[t - 1, ] %*% own
    sweep(d[-(1:30), ], 2, means[s, ], "+")
  }))
  sigma <- solve(k)
  for (step in 1:60) sigma <- t(a) %*% sigma %*% a + solve(k)
  spread <- sqrt(diag(sigma))
  list(data = data.frame(id = rep(seq_len(subjects), each = n), t = seq_len(n), x),
       lags = a * outer(spread, 1 / spread), pcor = -cov2cor(k), between = -cov2cor(between))
}

as_items <- function(study) {
  study$data[-(1:2)] <- lapply(study$data[-(1:2)], function(x) findInterval(scale(x), -1:2 * 0.8))
  study
}

fit_series <- function(study, ..., verb = "network", time = "t") {
  run_precisio(verb, study$data, time = time, subject = if (max(study$data$id) > 1) "id",
               drop = if (max(study$data$id) == 1) "id", threads = 1, ...)
}

ends_of <- function(edges) {
  cbind(as.integer(sub("X", "", edges$source)), as.integer(sub("X", "", edges$target)))
}

# True and false edges, and the bias and coverage of the true ones that were found.
judge <- function(edges, truth, value = "pcor") {
  real <- truth[ends_of(edges)]
  true <- real != 0
  c(true = sum(true), false = sum(!true), error = sum((sign(real) * (edges[[value]] - real))[true]),
    covered = sum((edges$lower <= real & real <= edges$upper)[true]))
}

summarise <- function(name, network, counts) {
  sums <- rowSums(counts)
  data.frame(Table = name, Network = network, True = sums[["true"]] / ncol(counts),
             False = sums[["false"]] / ncol(counts), Bias = sums[["error"]] / sums[["true"]],
             Coverage = sums[["covered"]] / sums[["true"]])
}

try_design <- function(name, make, ...) {
  runs <- lapply(seq_len(repeats), function(i) {
    set.seed(i)
    study <- make()
    list(study = study, fit = fit_series(study, ...))
  })
  count <- function(field, truth, ...) {
    sapply(runs, function(run) judge(run$fit[[field]], run$study[[truth]], ...))
  }
  fit <- runs[[1]]$fit
  rbind(if (!is.null(fit$temporal)) summarise(name, "lagged", count("temporal", "lags", "effect")),
        summarise(name, "contemporaneous", count("edges", "pcor")),
        if (!is.null(fit$between)) summarise(name, "between", count("between", "between")))
}

change <- function(study, how) {
  study$data <- how(study$data)
  study
}

each_variable <- function(study, how) {
  change(study, function(x) cbind(x[1:2], lapply(x[-(1:2)], how)))
}

if ("faults" %in% parts) {
  diary <- function() draw_series(lags_of(6, 0.4, size = 0.35), diag(6), 60, 30)
  white <- function(p, n) draw_series(diag(0, p), diag(p), n)
  print_markdown(rbind(
    try_design("40% missed", function() change(diary(), function(x) x[runif(nrow(x)) > 0.4, ])),
    try_design("Nights", function() {
      change(diary(), function(x) {
        x <- cbind(x, day = x$t %/% 15, beep = x$t %% 15)
        x[x$beep < 5, names(x) != "t"]
      })
    }, time = "day,beep"),
    try_design("Items", function() {
      as_items(draw_series(lags_of(6, 0.3), pairs_of(6, 0.6), 50, 40))
    }),
    try_design("Items between", function() {
      as_items(draw_series(diag(0, 6), diag(6), 4, 300, pairs_of(6, 0.6)))
    }),
    try_design("Four rows", function() {
      draw_series(diag(0, 8), pairs_of(8, 0.7), 4, 300, 4 * diag(8))
    }),
    try_design("Five rows", function() draw_series(diag(0.3, 6), pairs_of(6, 0.3), 5, 200)),
    try_design("Filtered", function() {
      smooth <- function(x) filter(x, dnorm(-6:6, 0, 2), circular = TRUE)
      study <- each_variable(white(20, 300), smooth)
      replace(study, "lags", list(diag(0.94, 20)))
    }),
    try_design("Trends and seasons", function() {
      each_variable(white(15, 120), function(x) {
        t <- seq_along(x)
        x + rnorm(1) * t / 40 + runif(1, 0, 2) * sin(2 * pi * t / 12 + runif(1, 0, 6))
      })
    })
  ), digits = 2)
}

one_series <- function(n) draw_series(lags_of(12, 0.3), pairs_of(12, 0.3), n)

lag_matthews <- function(found, truth) {
  off <- !diag(nrow(truth))
  if (!any(found[off] != 0)) 0 else cor(found[off] != 0, truth[off] != 0)
}

# A method's lags on others, as a matrix, beside the truth.
score_lags <- function(found, truth, seconds) {
  off <- !diag(nrow(truth))
  c(True = sum(found[off] != 0 & truth[off] != 0), False = sum(found[off] != 0 & truth[off] == 0),
    Matthews = lag_matthews(found, truth), Seconds = seconds)
}

own_lags <- function(study, ...) {
  fit <- fit_series(study, ...)
  found <- 0 * study$lags
  found[ends_of(fit$temporal)] <- fit$temporal$effect
  score_lags(found, study$lags, fit$cpu_seconds)
}

beside <- function(name, make, peers) {
  studies <- lapply(seq_len(repeats), function(i) {
    set.seed(i)
    make()
  })
  do.call(rbind, lapply(names(peers), function(method) {
    data.frame(Table = name, Method = method, t(rowMeans(sapply(studies, peers[[method]]))))
  }))
}

if ("series" %in% parts) {
  alone <- list(Precisio = own_lags)
  print_markdown(do.call(rbind, lapply(c(100, 200, 300), function(n) {
    lagged <- try_design(paste(n, "rows"), function() one_series(n))[1, ]
    cbind(beside(lagged$Table, function() one_series(n), alone), lagged[c("Bias", "Coverage")])
  })), digits = 2)
}

fit_graphical_var <- function(x) graphicalVAR::graphicalVAR(as.matrix(x), verbose = FALSE)

if ("graphicalVAR" %in% parts) {
  peer <- function(study) {
    run <- timed(fit_graphical_var(study$data[-(1:2)]))
    score_lags(t(run$value$beta[, -1]), study$lags, run$cpu)
  }
  print_markdown(do.call(rbind, lapply(c(100, 300), function(n) {
    beside(paste(n, "rows"), function() one_series(n),
           list(Precisio = own_lags, graphicalVAR = peer))
  })), digits = 2)
}

# One mixed model for each variable, on the earlier row about its subject's means, as mlVAR has with
# fixed slopes. Benjamini and Hochberg's rule at 10% chooses the lags.
mixed_lags <- function(study) {
  x <- study$data[-(1:2)]
  id <- study$data$id
  later <- which(study$data$t > 1)
  earlier <- sapply(x, function(v) v - ave(v, id))[later - 1, ]
  means <- sapply(x, ave, id)[later, ]
  run <- timed(sapply(seq_along(x), function(j) {
    rows <- list(y = x[later, j], earlier = earlier, others = means[, -j], id = id[later])
    fit <- suppressMessages(lme4::lmer(y ~ earlier + others + (1 | id), rows))
    coef(summary(fit))[1 + seq_along(x), "t value"]
  }))
  score_lags(run$value * (p.adjust(2 * pnorm(-abs(run$value)), "BH") <= 0.1), study$lags, run$cpu)
}

if ("lme4" %in% parts) {
  methods <- list(Precisio = own_lags, lme4 = mixed_lags)
  panel <- function(n, subjects, ...) {
    function() draw_series(lags_of(8, 0.3, size = 0.15), pairs_of(8, 0.3), n, subjects, ...)
  }
  print_markdown(rbind(beside("200 subjects, 5 rows", panel(5, 200), methods),
                       beside("40 subjects, 50 rows", panel(50, 40), methods),
                       beside("The same, lags that stray", panel(50, 40, stray = 0.1), methods)),
                 digits = 2)
}

if ("speed" %in% parts) {
  speed <- function(name, study) {
    fit <- fit_series(study)
    data.frame(Table = name, `CPU seconds` = fit$cpu_seconds, Converged = fit$summary$converged,
               t(judge(fit$temporal, study$lags, "effect")[1:2]), check.names = FALSE)
  }
  set.seed(1)
  print_markdown(rbind(
    speed("100 subjects, 100 prompts, 20 items",
          as_items(draw_series(lags_of(20, 0.3), pairs_of(20, 0.3), 100, 100, pairs_of(20, 0.5)))),
    speed("200 regions, 1,000 scans", draw_series(lags_of(200, 0.3), pairs_of(200, 0.3), 1000))
  ), digits = 2)
}

if ("groups" %in% parts) {
  # Two groups of subjects, in the second of which the first lag on another variable may be gone.
  two_groups <- function(gone, n = c(30, 30), subjects = 25, stray = 0, shape = identity) {
    a <- lags_of(6, 0.3)
    b <- replace(a, which(a != 0 & !diag(6))[seq_len(gone)], 0)
    one <- draw_series(a, pairs_of(6, 0.3), n[1], subjects, stray = stray)$data
    two <- draw_series(b, pairs_of(6, 0.3), n[2], subjects, stray = stray)$data
    study <- shape(list(data = rbind(one, transform(two, id = id + subjects))))
    change(study, function(x) cbind(x, arm = ifelse(x$id > subjects, "b", "a")))
  }
  compared <- function(name, ...) {
    p_values <- sapply(seq_len(repeats), function(i) {
      set.seed(i)
      fit_series(two_groups(...), verb = "compare", group = "arm", level = "within",
                 shuffles = 0, draws = 200)$summary$lags_p_value
    })
    data.frame(Groups = name, `Said to differ` = mean(p_values <= 0.05), check.names = FALSE)
  }
  print_markdown(rbind(compared("Alike", 0), compared("Alike, lags that stray", 0, stray = 0.1),
                       compared("Alike, 6 and 40 rows of items", 0, c(6, 40), shape = as_items),
                       compared("One lag of 0.25 gone", 1)), digits = 2)
}

# The squared error of forecasts of each row of the last quarter from the rows before it, as a share
# of that of the fitted rows' means. graphicalVAR has the row before, and 10 by 10 penalties.
forecast_errors <- function(name, x, time = NULL) {
  fitted <- seq_len(nrow(x) * 0.75)
  table <- if (is.null(time)) x else cbind(x, time = time)
  folder <- tempfile()
  paths <- c(write_input(table[fitted, ]), write_input(table))
  system2(precisio_command(), stdout = FALSE,
          c("network", paths[1], "--threads 1 --quiet -o", folder,
            if (is.null(time)) "--series" else "--time time"))
  z <- scale(x, colMeans(x[fitted, ]), sapply(x[fitted, ], sd))
  own <- scale(run_precisio("predict", c(folder, paths[2]))$expected[names(x)],
               attr(z, "scaled:center"), attr(z, "scaled:scale"))
  beta <- graphicalVAR::graphicalVAR(z[fitted, ], nLambda = 10, verbose = FALSE)$beta
  peer <- rbind(NA, cbind(1, z[-nrow(z), ]) %*% t(beta))
  error <- function(forecast) sum((z - forecast)[-fitted, ]^2) / sum(z[-fitted, ]^2)
  data.frame(Series = name, Precisio = error(own), graphicalVAR = error(peer))
}

for (folder in sub("forecasts=", "", grep("^forecasts=", parts, value = TRUE))) {
  diary <- read.csv(file.path(folder, "mood_diary.csv"))
  belts <- as.data.frame(datasets::Seatbelts)[c(1, 3:7)]
  air <- na.omit(datasets::airquality)[1:4]
  print_markdown(rbind(
    forecast_errors("mood_diary", diary[1:12], diary$time),
    forecast_errors("Its first 300 rows", diary[1:300, 1:12], diary$time[1:300]),
    forecast_errors("Seatbelts", belts, seq_len(nrow(belts))),
    forecast_errors("airquality", air),
    forecast_errors("EuStockMarkets", as.data.frame(datasets::EuStockMarkets)),
    forecast_errors("Its returns", as.data.frame(diff(log(datasets::EuStockMarkets))))
  ), digits = 3)
}
