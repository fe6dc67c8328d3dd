"""The visitor's own data, uploaded or drawn. It lives in the session and nowhere else."""

from sllc_core.errors import SLLCError


class NeedsData(SLLCError):
    """Nothing is wrong: the visitor has yet to upload a file, or to draw enough points."""
