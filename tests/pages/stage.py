"""What a page under AppTest has sent to the stage."""

import json

import numpy as np


def message(app):
    (element,) = (each for each in app.get("bidi_component") if each.proto.id.endswith("-stage"))
    return json.loads(element.proto.bytes)


def fit(app):
    return json.loads(message(app)["fit"])


def accuracy(app):
    confusion = np.array(fit(app)["sllc"]["confusion"])
    return np.trace(confusion) / confusion.sum()
