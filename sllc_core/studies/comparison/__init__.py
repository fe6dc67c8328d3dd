"""SLLC against the other methods, on the same splits and with the same care in tuning.

Start from `sweep.compare`, `overfitting.overfitting` or `reproduction.reproduce`. Each is a generator
of ever fuller results, takes a `progress` callback, and runs where its `workers.Workers` says.
`protocol.Protocol.from_settings` follows a user's settings. `maps` fits the similarities for drawing,
`tables` gives the results as text, and `published` has the slides' figures.
"""
