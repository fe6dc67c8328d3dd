"""Wrote the files beside it. It ran once, in this folder, with release 1.0.0 on the path."""

import gzip
import json
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np

import sllc_core as sllc

X = np.array([[row % 2 * 2 + row % 5 / 4, row % 3 - row / 10] for row in range(16)])
y = np.arange(16) % 2

estimators = [
    sllc.SLLC(random_state=0),
    sllc.OnlineSLLC(random_state=0),
    sllc.LMNN(),
    sllc.ITML(n_pairs=20, random_state=0),
    sllc.SparseSimilarityClassifier("cosine"),
    sllc.SLLCClassifier(n_components=3, random_state=0),
    sllc.SLLCClassifierCV(cv=2, components=[3], sigma_factors=[1], scalings=["range"], random_state=0),
]
kept = {type(each).__name__: each.fit(X, y) for each in estimators}
sllc.save_model(kept["SLLCClassifier"], "model.sllc")
kept["Model"] = sllc.load_model("model.sllc")
Path("model.sllc").unlink()

rows, answers = X[:3] + 0.1, {}
for name, each in kept.items():
    answer = each.decision_function(rows) if hasattr(each, "predict") else each.similarity(rows, rows)
    answers[name] = answer.tolist()
kept |= {"Settings": sllc.Settings("iris", beta=0.01), "ReadOptions": sllc.ReadOptions(label="species")}
Path("objects.pickle.gz").write_bytes(gzip.compress(pickle.dumps(kept, protocol=4), mtime=0))

command = ["fit", "iris", "--class", "versicolor", "--class", "virginica", "--script", "script.txt"]
subprocess.run([sys.executable, "-m", "sllc_ui.cli", *command], check=True)
printed = subprocess.run([sys.executable, "script.txt"], check=True, capture_output=True, text=True).stdout
expected = {"X": X.tolist(), "y": y.tolist(), "rows": rows.tolist(), "answers": answers, "printed": printed}
Path("expected.json").write_text(json.dumps(expected) + "\n")
