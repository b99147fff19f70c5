# Lints the files that are named on the command line, and fails on any finding.
# .lintr leaves out the check for undefined names, since lintr cannot follow source().
options(lintr.linter_file = normalizePath(".lintr"))
found <- Filter(length, lapply(commandArgs(trailingOnly = TRUE), lintr::lint))
for (lints in found) print(lints)
quit(status = as.integer(length(found) > 0))
