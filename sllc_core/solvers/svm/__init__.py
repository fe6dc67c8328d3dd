"""The linear SVM that SLLC reduces to. `solve.py` is the way in."""
