"""SLLC: learn a bilinear similarity, then a very sparse linear classifier on it.

The public names are listed in `__init__.pyi`. Each is imported on first use, so that
`import sllc_core` and `sllc --help` do not wait for scikit-learn.
"""

import lazy_loader

__version__ = "1.0.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
