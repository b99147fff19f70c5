# Prints cases for test_posterior.c: the chains, their length, R-hat, bulk ESS, then the draws.
set.seed(1)
print_case <- function(chains, size, memory = 0, change = identity) {
  draws <- change(replicate(chains, as.numeric(stats::filter(rnorm(size), memory, "recursive"))))
  answers <- suppressWarnings(c(posterior::rhat(draws), posterior::ess_bulk(draws)))
  cat(chains, size, sprintf("%.17g", c(answers, draws)), "\n")
}

print_case(4, 1000)
print_case(4, 501, memory = 0.9)
print_case(1, 400, memory = 0.5)
print_case(2, 300, memory = -0.4)
print_case(4, 200, memory = -0.95) # antithetic, so that the estimate is capped
print_case(3, 2000, memory = 0.999)
print_case(8, 21, memory = 0.3)
print_case(4, 250, change = function(x) x + col(x)) # chains that disagree in location
print_case(4, 250, change = function(x) x * col(x)^2) # and only in scale
print_case(4, 250, memory = 0.6, change = round) # ties
print_case(4, 250, change = function(x) x * (x > 1)) # mostly zeros
print_case(4, 250, change = function(x) 1 / x) # no mean
