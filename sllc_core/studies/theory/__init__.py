"""The theory as experiments on a fitted run: goodness, landmarks, the bounds, stability and a stream."""
