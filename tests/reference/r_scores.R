# Run in this folder: Rscript r_scores.R. See README.md.
suppressMessages({library(randomForest); library(pROC)})
modules <- read.csv("r_modules.csv")
scores <- aucs <- tests <- NULL

for (case in unique(modules$case)) {
  d <- modules[modules$case == case, -1]
  d <- d[, colSums(is.na(d)) == 0]
  x <- d[, names(d) != "bug", drop = FALSE]
  rows <- seq_len(nrow(d))

  fits <- lapply(rows, function(i) suppressWarnings(glm(bug ~ ., binomial, d[-i, ])))
  forest <- function(seed) {
    set.seed(seed)
    sapply(rows, function(i) {
      fit <- randomForest(x[-i, , drop = FALSE], factor(d$bug[-i]), ntree = 1500)
      predict(fit, x[i, , drop = FALSE], type = "prob")[, "1"]
    })
  }
  own <- data.frame(
    glm_loo = sapply(rows, function(i) predict(fits[[i]], d[i, ], type = "response")),
    rf_loo_seed1 = forest(1),
    rf_loo_seed2 = forest(2)
  )
  own <- signif(own, 10) # so that pROC sees the ties of the scores as they are written
  scores <- rbind(scores, data.frame(case, own, glm_converged = as.integer(sapply(fits, `[[`, "converged"))))

  curves <- lapply(own, function(score) roc(d$bug, score, levels = 0:1, direction = "<"))
  for (score in names(curves)) {
    ci <- ci.auc(curves[[score]], method = "delong")
    aucs <- rbind(aucs, data.frame(
      case, score, auc = ci[2], ci95_lo = ci[1], ci95_hi = ci[3], delong_var = var(curves[[score]], method = "delong")
    ))
  }
  for (pair in combn(names(curves), 2, simplify = FALSE)) {
    test <- roc.test(curves[[pair[1]]], curves[[pair[2]]], method = "delong", paired = TRUE)
    tests <- rbind(tests, data.frame(case, a = pair[1], b = pair[2], z = unname(test$statistic), p = test$p.value))
  }
}

save <- function(table, name) write.csv(table, name, row.names = FALSE, quote = FALSE)
save(scores, "r_scores.csv")
save(aucs, "r_auc.csv")
save(tests, "r_delong.csv")
