# Exact BIC with leaps for each response, told the largest optimal size.
# Usage: Rscript leaps.R FOLDER SIZE TAU_SQUARED. Prints the CPU seconds, then each objective.
# On wide designs, where one response can take seconds, it starts no further one after two seconds.
arguments <- commandArgs(trailingOnly = TRUE)
X <- as.matrix(read.table(file.path(arguments[1], "X.txt")))
Y <- as.matrix(read.table(file.path(arguments[1], "Y.txt")))
size <- as.integer(arguments[2])
penalty <- as.numeric(arguments[3])

best <- function(y) {
  found <- leaps::regsubsets(X, y, nvmax = size, intercept = FALSE, really.big = TRUE)
  rss <- c(sum(y^2), found$ress[seq_len(size), 1])
  min(rss / nrow(X) + penalty * (0:size))
}

invisible(loadNamespace("leaps"))
objectives <- numeric(0)
spent <- system.time({
  stop_at <- proc.time()[["user.self"]] + 2
  for (draw in seq_len(ncol(Y))) {
    objectives[draw] <- best(Y[, draw])
    if (ncol(X) >= 30 && proc.time()[["user.self"]] > stop_at) break
  }
})
cat(sprintf("%.17g", c(spent[["user.self"]] + spent[["sys.self"]], objectives)), sep = "\n")
