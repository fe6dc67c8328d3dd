"""Fits metric-learn's estimators. It runs in .venv-metric-learn, so it imports nothing of this project.

Usage: python metric_learn_reference.py PROBLEM.npz ANSWER.npz
"""

import sys
import time

import numpy as np
from metric_learn import ITML, LMNN


def main(problem_path: str, answer_path: str) -> None:
    problem = np.load(problem_path)
    rows, labels = problem["rows"], problem["labels"]
    started = time.process_time()
    if "pairs" in problem:
        pairs = problem["pairs"]
        signs = np.where(labels[pairs[:, 0]] == labels[pairs[:, 1]], 1, -1)
        model = ITML(gamma=float(problem["slack_cost"]), tol=1e-9, max_iter=20_000)
        model.fit(rows[pairs], signs, bounds=problem["bounds"])
    else:
        model = LMNN(n_neighbors=3, random_state=0).fit(rows, labels)
    np.savez(answer_path, linear_map=model.components_, seconds=time.process_time() - started)


if __name__ == "__main__":
    main(*sys.argv[1:])
