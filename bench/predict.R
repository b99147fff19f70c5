# `predict` on held-out rows: its filled cells beside nearest neighbours, and its groups beside
# shrinkage discriminant analysis (the CRAN package sda). With no table: calibration and speed.
# Rscript bench/predict.R [TABLE.csv[:GROUP]...]
source("bench/common.R")

folds <- 4
most_rows <- 600
hidden_share <- 0.1
neighbours <- 10

fit_folder <- function(train, ...) {
  folder <- tempfile("fit")
  words <- c("network", write_input(train), ..., "--quiet", "-o", folder)
  stopifnot(system2(precisio_command(), shQuote(words), stdout = FALSE) %in% c(0, 3))
  folder
}

predicted <- function(folder, rows) run_precisio("predict", list(folder, rows))

# Both rivals get logarithms of the skewed positive columns, as a careful user would give them.
wants_logs <- function(x) {
  skew <- function(v) abs(mean(scale(v)^3, na.rm = TRUE))
  vapply(x, function(v) all(v > 0, na.rm = TRUE) && skew(log(v)) < skew(v) / 2, NA)
}

with_logs <- function(x, logs) {
  x[logs] <- log(x[logs])
  as.matrix(x)
}

nearest_neighbours <- function(train, rows) {
  scaled <- t(train) / apply(train, 2, sd, na.rm = TRUE)
  units <- apply(train, 2, sd, na.rm = TRUE)
  t(apply(rows, 1, function(row) {
    nearest <- order(colMeans((scaled - row / units)^2, na.rm = TRUE))
    for (j in which(is.na(row))) {
      row[j] <- mean(head(na.omit(train[nearest, j]), neighbours))
    }
    row
  }))
}

discriminant <- function(train, labels, rows) {
  means <- colMeans(train, na.rm = TRUE)
  filled <- function(x) ifelse(is.na(x), rep(means, each = nrow(x)), x)
  fit <- sda::sda(filled(train), factor(labels), verbose = FALSE)
  as.character(predict(fit, filled(rows), verbose = FALSE)$class)
}

one_fold <- function(table, group, held) {
  folder <- fit_folder(table[!held, ], if (!is.na(group)) c("--group", group))
  variables <- unique(read.csv(file.path(folder, "model.csv"), colClasses = "character")$name)
  logs <- wants_logs(table[variables])
  train <- with_logs(table[!held, variables], logs)
  rows <- table[held, variables]
  hidden <- !is.na(rows) & runif(prod(dim(rows))) < hidden_share
  holed <- replace(rows, hidden, NA)
  whole <- predicted(folder, rows)$scores
  made <- predicted(folder, holed)
  # Both are held to the range of the fitted rows, and to whole numbers where those are ratings.
  ratings <- apply(train, 2, function(v) all(v %in% c(0:10, NA)))
  error <- function(filled) {
    limits <- apply(train, 2, range, na.rm = TRUE)
    filled <- t(pmin(pmax(t(filled), limits[1, ]), limits[2, ]))
    filled[, ratings] <- round(filled[, ratings])
    gaps <- t(t(filled - with_logs(rows, logs)) / apply(train, 2, sd, na.rm = TRUE))
    sqrt(mean(gaps[hidden]^2))
  }
  truth <- as.matrix(rows)[cbind(made$intervals$row, match(made$intervals$name, variables))]
  right <- function(found) if (is.na(group)) NA else mean(found == table[held, group])
  c(error = error(with_logs(made$imputed[variables], logs)),
    neighbours_error = error(nearest_neighbours(train, with_logs(holed, logs))),
    coverage = mean(truth >= made$intervals$lower & truth <= made$intervals$upper, na.rm = TRUE),
    below_0.05 = mean(whole$p_value < 0.05), accuracy = right(whole$group),
    sda_accuracy = right(discriminant(train, table[!held, group], with_logs(rows, logs))))
}

held_out <- function(word) {
  parts <- strsplit(word, ":", fixed = TRUE)[[1]]
  table <- read.csv(parts[1], check.names = FALSE)
  set.seed(1)
  table <- table[head(sample(nrow(table)), most_rows), ]
  fold <- seq_len(nrow(table)) %% folds
  rowMeans(sapply(seq_len(folds) - 1, function(k) one_fold(table, parts[2], fold == k)))
}

calibration <- function(model, p, n, shape = identity) {
  rowMeans(sapply(1:3, function(seed) {
    set.seed(seed)
    table <- shape(simulate_table(model, p = p, n = n + 2000, seed = seed)$data)
    p_values <- predicted(fit_folder(head(table, n)), tail(table, -n))$scores$p_value
    c(below_0.05 = mean(p_values < 0.05), below_0.01 = mean(p_values < 0.01))
  }))
}

speed <- function(missing) {
  folder <- tempfile("rows")
  words <- c("simulate -p 100 -n 100000 --quiet --missing", missing, "-o", folder)
  system2(precisio_command(), words, stdout = FALSE)
  path <- file.path(folder, "data.csv")
  fit <- fit_folder(read.csv(path, nrows = 500))
  words <- c("predict", fit, path, "--quiet", "-o", tempfile("new"))
  unlist(timed(system2(precisio_command(), words, stdout = FALSE), repeats = 3)[-1])
}

words <- commandArgs(trailingOnly = TRUE)
for (word in words) {
  figures <- round(held_out(word), 3)
  writeLines(paste(basename(word), toString(paste(names(figures), figures))))
}
if (length(words) == 0) {
  print(round(rbind(
    `normal, 10 by 30` = calibration("ar1", 10, 30),
    `normal, 30 by 200` = calibration("random", 30, 200),
    `normal, 100 by 60` = calibration("random", 100, 60),
    `factors, 40 by 150` = calibration("factor", 40, 150),
    `lognormal, 30 by 100` = calibration("random", 30, 100, exp),
    `Student, 30 by 200` = calibration("random", 30, 200, function(x) {
      x / sqrt(rchisq(nrow(x), 5) / 5)
    }),
    `ratings, 20 by 300` = calibration("ar1", 20, 300, function(x) round(pmin(pmax(x, -1), 3)))
  ), 3))
  print(rbind(complete = speed(0), `5% missing` = speed(0.05)))
}
