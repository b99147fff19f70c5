test_that("set.seed decides a run that has no seed", {
  set.seed(5)
  first <- quick_mean(chain, seed = NULL)
  expect_false(identical(quick_mean(chain, seed = NULL), first))
  set.seed(5)
  expect_identical(quick_mean(chain, seed = NULL), first)
})

test_that("a given seed leaves R's generator alone", {
  before <- .Random.seed
  quick_mean(chain, seed = 2^40)
  expect_identical(.Random.seed, before)
})

test_that("progress is a message, and leaving from it stops the run", {
  shown <- tryCatch(endless(quiet = FALSE, threads = 2), precisio_progress = identity)
  expect_s3_class(shown, "message")
  expect_match(conditionMessage(shown), "[a-z]+: [0-9]+%")
})

test_that("an interrupt stops the run and leaves the package in order", {
  for (threads in 1:2) {
    outcome <- tryCatch(
      withCallingHandlers(endless(quiet = FALSE, threads = threads), message = function(m) {
        if (grepl("%", conditionMessage(m))) tools::pskill(Sys.getpid(), tools::SIGINT)
        invokeRestart("muffleMessage")
      }),
      interrupt = function(condition) "interrupted"
    )
    expect_identical(outcome, "interrupted")
  }
  expect_identical(network(chain, save_draws = TRUE, seed = 1, threads = 1)$draws, fit$draws)
})

# Two builds round differently, which hidden factors would magnify to the gap between two seeds.
test_that("the files are the command's", {
  skip_if(Sys.getenv("PRECISIO") == "", "PRECISIO does not hold the command's path")
  path <- tempfile(fileext = ".csv")
  write.csv(iris, path, row.names = FALSE)
  verbs <- list(analyze = analyze, network = network, blocks = blocks, compare = precisio::compare,
                sample = sample_posterior)
  for (verb in names(verbs)) {
    theirs <- tempfile()
    flags <- c("--group=Species", "--seed=7", "--hidden=0", "--threads=2", "-o", theirs)
    expect_equal(system2(Sys.getenv("PRECISIO"), c(verb, path, flags), stdout = FALSE), 0)
    result <- verbs[[verb]](iris, group = "Species", seed = 7, hidden = 0, threads = 2)
    ours <- write_result(result, tempfile())
    expect_identical(list.files(ours), list.files(theirs))
    for (name in list.files(theirs, "csv$")) {
      expect_equal(read.csv(file.path(ours, name)), read.csv(file.path(theirs, name)),
                   tolerance = 1e-6)
    }
    # Fractions hold the timings and the rounding; the rest must match to the letter.
    summaries <- lapply(file.path(c(ours, theirs), "summary.json"), readLines)
    summaries <- lapply(summaries, gsub, pattern = "[0-9]+[.e][0-9e-]+", replacement = "x")
    expect_identical(summaries[[1]], summaries[[2]])
  }
})

test_that("stability takes a factor as one node, and survey weights", {
  rows <- simulate_data(model = "chain", p = 4, n = 400, seed = 1)$data
  rows$job <- factor(rep(c("b", "c", "a", "d"), 100))
  rows$V1 <- rows$V1 + 2 * (rows$job == "c")
  rows$w <- rep(1:5, 80)
  fit <- stability(rows, nominal = "job", weights = "w", subsamples = 10, seed = 1)
  expect_equal(fit$stability$stability[fit$stability$source == "V1" &
                                         fit$stability$target == "job"], 1)
  expect_equal(fit$summary$effective_n, 400 * 9 / 11, tolerance = 0.1)
  expect_gte(fit$summary$case_dropping$edges, 0.5)
})
