# The default network on data that are not independent Gaussian rows, simulated with a known truth.
# Rscript bench/models.R [SECTION...], where the sections are the names of `sections` below.
# $REPLICATES (5) sets the number of tables of each kind.
source("bench/common.R")

replicates <- as.integer(Sys.getenv("REPLICATES", "5"))

# Matrices of partial correlations.
no_edges <- function(p) matrix(0, p, p)

joining <- function(p, from, to, pcor) {
  truth <- no_edges(p)
  truth[cbind(from, to)] <- pcor
  truth + t(truth)
}

chain <- function(p, pcor = 0.35) joining(p, 2:p, 1:(p - 1), pcor)

tree <- function(p) {
  joining(p, 2:p, pmax(1, 2:p - sample(3, p - 1, TRUE)), sample(c(0.3, 0.3, -0.3), p - 1, TRUE))
}

hubs <- function(p, count = 2) {
  spokes <- (count + 1):p
  joining(p, spokes, 1 + spokes %% count, 0.9 / sqrt(p / count))
}

tree_or_none <- function(p, linked) function() if (linked) tree(p) else no_edges(p)

normal_rows <- function(n, truth) {
  p <- ncol(truth)
  x <- matrix(rnorm(n * p), n) %*% chol(cov2cor(solve(diag(p) - truth)))
  colnames(x) <- paste0("x", seq_len(p))
  x
}

# NULL if the table is refused.
fit <- function(x, ...) {
  force(x)
  tryCatch(run_precisio("network", x, threads = 1, ...), error = function(e) NULL)
}

variable_numbers <- function(pairs) {
  cbind(as.integer(sub("x", "", pairs$source)), as.integer(sub("x", "", pairs$target)))
}

# Bias and coverage are over all true edges, found or not.
judge <- function(result, truth) {
  if (is.null(result)) {
    return(c(edges = sum(truth != 0) / 2, found = NA, false = NA, FDR = NA, bias = NA,
             coverage = NA, factors = NA, converged = NA, refused = 1))
  }
  real <- truth[variable_numbers(result$edges)] != 0
  pairs <- result$pairs
  pairs$truth <- truth[variable_numbers(pairs)]
  pairs <- pairs[pairs$truth != 0, ]
  c(edges = sum(truth != 0) / 2, found = sum(real), false = sum(!real),
    FDR = sum(!real) / max(1, length(real)),
    bias = mean((pairs$pcor - pairs$truth) * sign(pairs$truth)),
    coverage = mean(pairs$lower <= pairs$truth & pairs$truth <= pairs$upper),
    factors = max(0, result$summary$hidden), converged = result$summary$converged, refused = 0)
}

# The mean figures over tables that `observe` makes from normal rows with the truth's network.
measure <- function(name, n, make_truth, observe = identity, ...) {
  figures <- sapply(seq_len(replicates), function(seed) {
    set.seed(100 + seed)
    truth <- make_truth()
    judge(fit(observe(normal_rows(n, truth)), ...), truth)
  })
  data.frame(table = name, n = n, t(round(rowMeans(figures, na.rm = TRUE), 3)))
}

over <- function(cases, measure_one) {
  do.call(rbind, do.call(Map, c(list(measure_one), expand.grid(cases, stringsAsFactors = FALSE))))
}

ordinal <- function() {
  shares <- list(`2` = 0.75, `3` = c(0.6, 0.85), `5` = c(0.45, 0.7, 0.85, 0.95))
  rare <- over(list(n = c(30, 100)), function(n) {
    measure("2 categories, 8% in one", n, function() no_edges(25), function(x) {
      apply(x, 2, function(v) as.integer(rank(-v) <= 0.08 * n))
    }, no_checks = TRUE)
  })
  skewed <- over(list(n = c(300, 3000), categories = names(shares)), function(n, categories) {
    measure(paste(categories, "categories"), n, function() chain(12), function(x) {
      replace(x, TRUE, findInterval(x, qnorm(shares[[categories]])))
    })
  })
  rbind(skewed, rare)
}

limits <- function() {
  spellings <- list(`<LOD` = "<LOD", `<0.6` = "<0.6", ND = "ND", zeros = 0, `half the limit` = 0.3)
  cases <- list(spelling = names(spellings), transform = c("auto", "log", "rank", "none"))
  over(cases, function(spelling, transform) {
    measure(paste0(spelling, ", ", transform), 400, function() chain(12), function(x) {
      x <- if (transform == "none") x + 1.1 else exp(x)
      replace(x, x < 0.6, spellings[[spelling]])
    }, transform = transform)
  })
}

counts <- function() {
  shares <- function(x, spread = 1) {
    amounts <- exp(sweep(x, 2, rnorm(ncol(x), sd = spread), "+"))
    amounts / rowSums(amounts)
  }
  reads <- function(depth, spread) {
    function(x) {
      expected <- shares(x, spread) * rlnorm(nrow(x), log(depth), 0.7)
      replace(x, TRUE, rpois(length(x), expected))
    }
  }
  kinds <- list(
    `deep counts` = reads(20000, 1), `sparse counts` = reads(150, 1.5), shares = shares,
    `two compositions` = function(x) cbind(shares(x[, 1:10]), shares(x[, -(1:10)]))
  )
  over(list(kind = names(kinds), linked = c(FALSE, TRUE)), function(kind, linked) {
    measure(kind, 200, tree_or_none(30, linked), kinds[[kind]])
  })
}

hidden <- function() {
  factors <- function(count, mean = 0, sd = 0.6) {
    function(x) {
      x + normal_rows(nrow(x), no_edges(count)) %*% matrix(rnorm(count * ncol(x), mean, sd), count)
    }
  }
  batches <- function(count) {
    function(x) x + 0.7 * normal_rows(count, no_edges(ncol(x)))[sample(count, nrow(x), TRUE), ]
  }
  mixture <- function(x) {
    amounts <- matrix(rgamma(5 * nrow(x), 2), ncol = 5)
    x + 3 * (amounts / rowSums(amounts)) %*% matrix(rnorm(5 * ncol(x)), 5)
  }
  kinds <- list(
    `no factor` = identity, dilution = factors(1, 0.8, 0.1), `one factor` = factors(1),
    `a weak factor` = factors(1, 0, 0.3), `three factors` = factors(3),
    `two batches` = batches(2), `six batches` = batches(6), `ten batches` = batches(10),
    `five cell types` = mixture
  )
  graphs <- list(tree = tree, `a chain of 0.4` = function(p) chain(p, 0.4),
                 `one hub` = function(p) hubs(p, 1), `two hubs` = hubs)
  cases <- function(kind, graph, p = 40) {
    over(list(n = c(150, 1000), kind = kind, graph = graph), function(n, kind, graph) {
      measure(paste0(graph, " of ", p, ", ", kind), n, function() graphs[[graph]](p), kinds[[kind]])
    })
  }
  rbind(cases(names(kinds), "tree"), cases("dilution", "a chain of 0.4"),
        cases(c("dilution", "three factors", "ten batches"), "tree", 20),
        cases("no factor", "one hub"),
        cases(c("no factor", "dilution", "one factor"), "two hubs"))
}

tails <- function() {
  cases <- list(freedom = c(3, 8), n = c(150, 1000), linked = c(FALSE, TRUE))
  over(cases, function(freedom, n, linked) {
    measure(paste0("t, ", freedom, " degrees"), n, tree_or_none(40, linked),
            function(x) x / sqrt(rchisq(nrow(x), freedom) / freedom))
  })
}

subjects <- function() {
  visits <- function(count) {
    function(x) {
      subject <- (seq_len(nrow(x)) - 1) %/% count + 1
      means <- normal_rows(max(subject), no_edges(ncol(x)))
      data.frame(subject = paste0("s", subject), x + means[subject, ])
    }
  }
  shuffled <- function(x) visits(3)(x)[sample(nrow(x)), ]
  items <- function(count) {
    function(x) {
      table <- visits(count)(x)
      replace(table, -1, lapply(table[-1], findInterval, c(0, 1, 2)))
    }
  }
  graph <- function() tree(40)
  rbind(measure("items, 2 visits", 800, function() chain(12), items(2)),
        measure("items, 20 visits", 800, function() chain(12), items(20)),
        measure("3 visits, --subject", 300, graph, visits(3), subject = "subject"),
        measure("3 visits, no flag", 300, graph, visits(3)),
        measure("3 visits in any order, no flag", 300, graph, shuffled),
        measure("10 visits, no flag", 300, graph, visits(10)),
        measure("3 visits, --level between", 300, function() no_edges(40), visits(3),
                subject = "subject", level = "between"))
}

series <- function() {
  remembering <- function(lag) function(x) replace(x, TRUE, stats::filter(x, lag, "recursive"))
  cases <- list(n = c(100, 500), lag = c(0.3, 0.8, 1), flag = c(TRUE, FALSE))
  over(cases, function(n, lag, flag) {
    measure(paste0("lag ", lag, if (flag) ", --series" else ", no flag"), n, function() tree(40),
            remembering(lag), series = flag)
  })
}

# The most that a partial correlation moves when the rows are sorted, and under another seed.
sorting <- function() {
  over(list(p = c(3, 12, 40), n = c(100, 1000), items = c(FALSE, TRUE)), function(p, n, items) {
    set.seed(p + n)
    label <- sample(6, n, TRUE)
    x <- normal_rows(n, chain(p)) + outer(label / 3, rnorm(p, sd = 0.5))
    x <- if (items) replace(x, TRUE, findInterval(scale(x), c(0, 1))) else x
    given <- fit(x)$network
    move <- function(result) if (is.null(result)) NA else max(abs(result$network - given))
    orders <- list(order(x[, 1]), order(rowSums(x)), order(label), order(label, x[, 2]),
                   do.call(order, as.data.frame(x)))
    sorted <- sapply(orders, function(rows) move(fit(x[rows, ])))
    seeded <- sapply(2:6, function(seed) move(fit(x, seed = seed)))
    data.frame(p, n, items, refused = sum(is.na(sorted)), sorted = max(sorted, na.rm = TRUE),
               `another seed` = max(seeded), check.names = FALSE)
  })
}

covariates <- function() {
  kinds <- list(
    `a dilution` = function(x) {
      z <- rlnorm(nrow(x))
      data.frame(z, exp(x / 2) * z)
    },
    `a skewed addend` = function(x) {
      z <- rlnorm(nrow(x))
      data.frame(z, x + outer(z, rnorm(ncol(x), 0.5, 0.3)))
    },
    `20 cluster codes` = function(x) {
      z <- sample(20, nrow(x), TRUE)
      data.frame(z, x + normal_rows(20, no_edges(ncol(x)))[z, ])
    }
  )
  over(list(kind = names(kinds), linked = c(FALSE, TRUE)), function(kind, linked) {
    measure(kind, 300, tree_or_none(20, linked), kinds[[kind]], adjust = "z")
  })
}

gaps <- function() {
  apart <- function(x) replace(x, (row(x) %% 2 == 0) == (col(x) <= 6), NA)
  holes <- function(x) replace(x, runif(length(x)) < 0.1, NA)
  two_chains <- function() joining(12, c(2:6, 8:12), c(1:5, 7:11), 0.4)
  copies <- function(r) {
    function() diag(10) - cov2cor(zapsmall(solve(r^abs(outer(1:10, 1:10, "-"))), 8))
  }
  rbind(measure("two sets that share no row", 300, two_chains, apart),
        measure("near copies (0.99), 10% missing", 200, copies(0.99), holes),
        measure("near copies (0.9999), 10% missing", 200, copies(0.9999), holes))
}

# Five peaks whose heights and places vary, and a trace of noise.
spectra <- function() {
  over(list(p = c(25, 100), n = c(60, 300)), function(p, n) {
    set.seed(p + n)
    x <- 1 + 0.003 * normal_rows(n, no_edges(p))
    for (peak in 1:5) {
      distance <- outer(20 * peak - 10 + rnorm(n), seq(0, 100, length.out = p), "-")
      x <- x + rlnorm(n, 0, 0.3) * exp(-distance^2 / (2 * (6 + peak)^2))
    }
    result <- fit(x)
    data.frame(p, n, factors = result$summary$hidden, edges = nrow(result$edges),
               starts = result$summary$diagnostics$starts,
               converged = result$summary$converged, seconds = result$cpu_seconds)
  })
}

# An edge is confirmed if on the other days it has the same sign, beyond two standard errors.
stocks <- function() {
  prices <- get(data("stockdata", package = "huge", envir = environment()))$data
  returns <- diff(log(prices))
  over(list(set = 1:5, first = c(1, 301, 601, 901)), function(set, first) {
    x <- returns[, 60 * (set - 1) + 1:60]
    colnames(x) <- paste0("x", 1:60)
    days <- first + 0:149
    result <- fit(x[days, ])
    others <- apply(x[-days, ], 2, function(v) qnorm(rank(v) / (length(v) + 1)))
    pcor <- -cov2cor(solve(cor(others)))[variable_numbers(result$edges)]
    confirmed <- pcor * sign(result$edges$pcor) > 2 / sqrt(nrow(others) - 60)
    data.frame(set, `first day` = first, factors = result$summary$hidden, edges = length(confirmed),
               confirmed = sum(confirmed), share = mean(confirmed), check.names = FALSE)
  })
}

# $ITEMS is a file of ordinal items alone, such as the 25 of psychTools' bfi.
copula <- function() {
  path <- Sys.getenv("ITEMS")
  items <- read.csv(path)
  sweeps <- function(count) {
    timed(run_precisio("sample", path, chains = 1, warmup = 0, draws = count))$cpu
  }
  iterations <- function(count) {
    timed(BDgraph::bdgraph(items, method = "gcgm", iter = count, burnin = 0, cores = 1,
                           verbose = FALSE))$cpu
  }
  ours <- (sweeps(1100) - sweeps(100)) / 1000
  theirs <- (iterations(25) - iterations(5)) / 20
  whole <- timed(run_precisio("network", path, threads = 2))
  data.frame(`ms a sweep` = 1000 * ours, `BDgraph's` = 1000 * theirs, ratio = theirs / ours,
             `network, processor s` = whole$cpu, `wall s` = whole$seconds,
             converged = whole$value$summary$converged, check.names = FALSE)
}

sections <- c("ordinal", "limits", "counts", "hidden", "tails", "subjects", "series", "sorting",
              "covariates", "gaps", "spectra", "stocks",
              if (nzchar(Sys.getenv("ITEMS"))) "copula")
for (section in if (length(commandArgs(TRUE))) commandArgs(TRUE) else sections) {
  cat("##", section, "\n\n")
  print_markdown(get(section)())
}
