# The core's options under R's names.

list_options <- function(verb) {
  table <- option_table(match.arg(sub("_.*", "", verb), .Call(C_verbs)))
  table$help <- .Call(C_respell, table$help)
  table
}

option_table <- local({
  tables <- list()
  function(verb) {
    if (is.null(tables[[verb]])) {
      table <- .Call(C_options, verb)
      table$name <- chartr("-", "_", table$name)
      tables[[verb]] <<- table
    }
    tables[[verb]]
  }
})

# NULL stands for an option's default.
as_core_options <- function(verb, options) {
  if (length(options) == 0) {
    return(structure(list(), names = character()))
  }
  if (is.null(names(options)) || !all(nzchar(names(options)))) {
    refuse("every option needs a name: see list_options(\"", verb, "\")")
  }
  known <- option_table(verb)
  kinds <- known$kind[match(names(options), known$name)]
  if (anyNA(kinds)) {
    refuse("`", names(options)[is.na(kinds)][1], "` is not an option: see list_options(\"", verb,
           "\")")
  }
  if (anyDuplicated(names(options))) {
    refuse("`", names(options)[anyDuplicated(names(options))], "` is given twice")
  }
  options[] <- Map(as_core_option, options, kinds, names(options))
  options
}

as_core_option <- function(value, kind, name) {
  if (is.null(value)) {
    return(NULL)
  }
  if (name == "communities" && is.null(dim(value))) {
    value <- table_of_communities(value)
  }
  switch(kind,
    draws = value,
    maps = as_core_maps(value),
    flag = if (is.logical(value)) value else as_core_column(value, name),
    table = if (is_named_square(value)) as_core_matrices(value) else as_core_table(value),
    matrix = if (is.vector(value, "numeric")) as.double(value) else as_core_matrices(value),
    texts = as_core_column(if (is.list(value)) spell_filters(value) else value, name),
    as_core_column(value, name)
  )
}

# A table, a matrix or a list of sets; or a list of those.
as_core_maps <- function(x) {
  if (!is.null(dim(x))) {
    if (is_named_square(x)) as_core_matrices(x) else as_core_table(x)
  } else if (is.list(x)) {
    lapply(x, as_core_maps)
  } else {
    as.vector(as_core_column(x, "reference"))
  }
}

# From each variable's label, or from a list of each label's variables.
table_of_communities <- function(x) {
  if (is.null(names(x))) {
    refuse("`communities` must be a data frame, a named list or a vector with variables' names")
  }
  if (is.list(x)) {
    list2DF(list(variable = unlist(x, use.names = FALSE), community = rep(names(x), lengths(x))))
  } else {
    list2DF(list(variable = names(x), community = as.character(x)))
  }
}

is_named_square <- function(x) {
  !is.null(colnames(x)) && identical(rownames(x), colnames(x))
}

spell_filters <- function(filters) {
  paste0(names(filters), if (!is.null(names(filters))) "=", lapply(filters, paste, collapse = ","))
}

# The list of options on a help page.
options_rd <- function(verb) {
  escape <- function(text) gsub("([%{}\\\\])", "\\\\\\1", text)
  table <- list_options(verb)
  help <- gsub("`([^`]*)`", "\\\\code{\\1}", escape(table$help))
  choices <- paste0(": \\code{\"", gsub("|", "\"}, \\code{\"", table$choices, fixed = TRUE), "\"}")
  default <- ifelse(table$kind == "flag", toupper(table$default), table$default)
  default[table$name == "seed"] <- "drawn from R's generator"
  default[table$name == "quiet"] <- "TRUE unless the output goes to a console"
  items <- sprintf("\\item{\\code{%s}}{%s%s%s.}", table$name, help,
                   ifelse(is.na(table$choices), "", choices),
                   ifelse(is.na(default), "", paste0(" (default: ", escape(default), ")")))
  paste(c("\\describe{", items, "}"), collapse = "\n")
}
