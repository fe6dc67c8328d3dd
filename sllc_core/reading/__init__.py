"""A file in, a `Dataset` out: bytes, then cells, then typed columns, then the label."""
