# How often `compare` finds differences where there are none.
#   Rscript bench/calibration.R [RUNS] [PATTERN | TABLE GROUP_COLUMN...]
# With tables, their group labels are shuffled; a column that is not there splits them in
# half. Without, the groups have one latent network and
# differ in all else; a pattern picks designs by name.
source("bench/common.R")

arguments <- commandArgs(trailingOnly = TRUE)
runs <- if (length(arguments) > 0) as.integer(arguments[1]) else 100

# `make` gives a table with no differences for each seed.
calibrate <- function(name, make, ...) {
  results <- lapply(seq_len(runs), function(seed) {
    set.seed(seed)
    run_precisio("compare", make(), seed = seed, threads = 1, shuffles = 199, chains = 1,
                 warmup = 20, draws = 20, ...)
  })
  field <- function(key) vapply(results, function(r) as.numeric(r$summary[[key]]), 0)
  p <- field("p_value")
  strength <- vapply(results, function(r) r$tests$p_value[r$tests$statistic == "strength"], 0)
  row <- data.frame(
    Groups = name, `Any difference` = mean(field("differences") > 0), `p <= 0.05` = mean(p <= 0.05),
    `p <= 0.5` = mean(p <= 0.5), `Strength, p <= 0.05` = mean(strength <= 0.05), check.names = FALSE
  )
  message(paste(row, collapse = " "))
  row
}

shuffled <- function(path, column) {
  table <- read.csv(path, check.names = FALSE)
  if (is.null(table[[column]])) table[[column]] <- rep_len(c("a", "b"), nrow(table))
  table <- table[!is.na(table[[column]]), ]
  calibrate(paste(basename(path), "shuffled"), function() {
    table[[column]] <- sample(table[[column]])
    table
  }, group = column)
}

chain <- function(n, p = 12, r = 0.5) matrix(rnorm(n * p), n) %*% chol(r^abs(outer(1:p, 1:p, "-")))
two <- function(a, b, ...) {
  data.frame(rbind(a, b), group = rep(c("a", "b"), c(nrow(a), nrow(b))), ...)
}
items <- function(x, shift) matrix(findInterval(x + shift, c(0.3, 1, 1.6)), nrow(x))
blank <- function(x, share) replace(x, runif(length(x)) < share, NA)
limited <- function(x) ifelse(x < 0, "<1", signif(exp(x), 5))
counts <- function(x, depth) {
  shares <- exp(x + rep(seq(-2, 2, length.out = ncol(x)), each = nrow(x)))
  matrix(rpois(length(x), depth * rlnorm(nrow(x), 0, 0.7) * shares / rowSums(shares)), nrow(x))
}
with_factor <- function(n, size) chain(n, 40) + size * outer(rnorm(n), 1 + sin(1:40) / 2)
with_weak_factors <- function(n) {
  chain(n, 40) + matrix(rnorm(n * 2), n) %*% matrix(rnorm(2 * 40, sd = 0.25), 2)
}
heavy <- function(n) chain(n) / sqrt(rchisq(n, 4) / 4)
visits <- function() chain(100) + chain(20)[rep(1:20, each = 5), ]

simulated <- function(pattern) {
  design <- function(name, make, ...) {
    if (grepl(pattern, name)) calibrate(name, make, group = "group", ...)
  }
  list(
    design("Means and spreads, 6 + 6 rows", function() two(chain(6), 3 * chain(6) + 5)),
    design("500 and 30 rows", function() two(chain(500), chain(30))),
    design("Skewed, r = 0.9, shifted", function() {
      two(exp(chain(40, r = 0.9)), exp(1.5 * chain(30, r = 0.9) + 1))
    }),
    design("Items with other means, 1,000 each", function() {
      two(items(chain(1000), 0), items(chain(1000), 1))
    }),
    design("Items with other means, 3,000 each", function() {
      two(items(chain(3000), 0), items(chain(3000), 1))
    }),
    design("Below a limit in 40% and 5%", function() {
      two(limited(chain(150) + 0.25), limited(chain(150) + 1.65))
    }),
    design("Floors at 50% and 10%", function() {
      two(exp(pmax(chain(200), 0)), exp(pmax(chain(200) + 1.3, 0)))
    }),
    design("30% and 2% missing", function() two(blank(chain(150), 0.3), blank(chain(150), 0.02))),
    design("Counts at depths 200 and 5,000", function() {
      two(counts(chain(100), 200), counts(chain(100), 5000))
    }),
    design("Tight counts at depths 500 and 20,000", function() {
      two(counts(chain(300) / 2, 500), counts(chain(300) / 2, 20000))
    }),
    design("A taxon that one group lacks", function() {
      deep <- function() counts(chain(60, r = 0.2), 5000)
      two(deep() %*% diag(1:12 != 9), deep())
    }),
    design("A covariate with other slopes", function() {
      age <- rnorm(80)
      two(chain(40) + age[1:40], chain(40) + 2 * age[41:80], age = age)
    }, adjust = "age"),
    design("A hidden factor of other size", function() two(with_factor(60, 1), with_factor(60, 2))),
    design("Weak hidden factors with other loadings", function() {
      two(with_weak_factors(100), with_weak_factors(100))
    }),
    design("Heavy and normal tails", function() two(heavy(100), chain(100))),
    design("Twenty subjects, five visits", function() {
      x <- visits()
      two(x[1:50, ], x[51:100, ], subject = paste0("s", rep(1:20, each = 5)))
    }),
    design("Paired items with other means", function() {
      x <- chain(300)
      two(items(x, 0), items(0.7 * x + sqrt(0.51) * chain(300), 0.5), who = rep(1:300, 2))
    }, subject = "who"),
    design("Long: 30% and 2% missing, 1,500 each", function() {
      two(blank(chain(1500), 0.3), blank(chain(1500), 0.02))
    }),
    design("Long: 5,000 and 40 rows, with a floor", function() {
      two(exp(pmax(chain(5000) + 1.3, 0)), exp(pmax(chain(40), 0)))
    }),
    design("Long: counts at depths 200 and 5,000", function() {
      two(counts(chain(1000), 200), counts(chain(1000), 5000))
    }),
    design("Long: paired, with a covariate", function() {
      x <- chain(1500)
      age <- rnorm(1500)
      two(x + age, 0.7 * x + sqrt(0.51) * chain(1500) + 2 * age, who = rep(1:1500, 2), age = age)
    }, subject = "who", adjust = "age"),
    design("Wide: 70 and 40 rows", function() two(chain(70, 450), 2 * chain(40, 450))),
    design("Wide: five hidden factors", function() {
      x <- chain(120, 450) + matrix(rnorm(120 * 5), 120) %*% matrix(rnorm(5 * 450, sd = 0.5), 5)
      two(x[1:60, ], x[61:120, ])
    })
  )
}

rows <- if (length(arguments) > 2) {
  tables <- matrix(arguments[-1], nrow = 2)
  Map(shuffled, tables[1, ], tables[2, ])
} else {
  simulated(c(arguments[-1], "")[[1]])
}
print_markdown(do.call(rbind, rows), digits = 2)
