"""A file in, a `Dataset` out. `read.py` is the way in, and takes a file through each step once:

source.py    a path or an upload → bytes
formats/     bytes → cells (`cells.py`), with `text.py` to decode and `rows.py` to find header and notes
table.py     cells → typed columns, by the meanings in `values.py`
label.py     typed columns → features and a label
matching.py  in place of `label.py` for later rows: the columns and types that training had,
             with `conversion.py` for their units
"""
