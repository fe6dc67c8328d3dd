"""SLLC against the other methods, on the same splits and with the same care in tuning.

Start from `results.compare`, `overfitting.overfitting`, `maps.fit_similarities` or
`reproduction.reproduce`. Each yields a fuller result as the work goes on.
"""
