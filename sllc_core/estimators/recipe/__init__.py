"""The two recipes, which fill in what the user leaves automatic: `paper.py` and `automatic.py`.

The other modules each make one of the automatic recipe's choices.
"""
