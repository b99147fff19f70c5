# Lints the files that are named on the command line, and fails on any finding.
# Undefined names are left to R CMD check, since lintr cannot follow source() or see native symbols.
options(lintr.linter_file = normalizePath(".lintr"))
found <- Filter(length, lapply(commandArgs(trailingOnly = TRUE), lintr::lint))
for (lints in found) print(lints)
quit(status = as.integer(length(found) > 0))
