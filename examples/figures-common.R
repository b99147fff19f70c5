# What the two scripts of figures share. The command is $PRECISIO, or else on the PATH.
folder <- c(commandArgs(trailingOnly = TRUE), ".")[[1]]
blue <- "#0072B2"
orange <- "#D55E00"

# Runs the command, and returns the folder of its result.
precisio <- function(...) {
  output <- tempfile()
  status <- system2(Sys.getenv("PRECISIO", "precisio"), c(..., "--quiet", "-o", shQuote(output)),
                    stdout = FALSE)
  stopifnot(status == 0)
  output
}

read_result <- function(output, name, ...) read.csv(file.path(output, paste0(name, ".csv")), ...)

start_figure <- function(name, panels, height, margins = c(4, 4, 2, 1)) {
  png(file.path(folder, paste0(name, ".png")), 1000, height, res = 105)
  par(mfrow = c(1, panels), mar = margins, las = 1, cex = 0.85)
}
