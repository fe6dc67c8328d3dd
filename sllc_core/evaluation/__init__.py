"""How any model is judged: samples, folds, scores, intervals and the list of methods. It fits nothing."""
