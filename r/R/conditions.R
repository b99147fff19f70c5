refuse <- function(...) {
  stop(errorCondition(paste0(...), class = c("precisio_input_error", "precisio_error")))
}

# The value of a call to the core, or its failure as a condition.
unwrap <- function(outcome) {
  if (!is.null(outcome$message)) {
    class <- c(if (outcome$bad_input) "precisio_input_error", "precisio_error")
    stop(errorCondition(.Call(C_respell, outcome$message), class = class))
  }
  outcome$value
}

need_package <- function(name) {
  if (!requireNamespace(name, quietly = TRUE)) {
    stop("this needs the package '", name, "'", call. = FALSE)
  }
}

# Progress is a message, so suppressMessages() and handlers apply to it.
progress_line <- function() {
  width <- 0
  send <- function(...) {
    message(structure(list(message = paste0(...), call = NULL),
                      class = c("precisio_progress", "message", "condition")))
  }
  list(
    show = function(stage, fraction, seconds_left) {
      line <- sprintf("%s: %.0f%%", stage, 100 * fraction)
      if (is.finite(seconds_left)) {
        line <- sprintf("%s, %.0f s left", line, seconds_left)
      }
      send("\r", line, strrep(" ", max(0, width - nchar(line))))
      width <<- max(width, nchar(line))
    },
    clear = function() {
      if (width > 0) send("\r", strrep(" ", width), "\r")
    }
  )
}
