"""One file format a module. Each gives a `Grid`: the cells as they were written, not yet typed."""
