"""Refusals. Each message is one line of plain text that names the cause and the remedy."""

OUT_OF_MEMORY = "This needs more memory than the machine has. Use fewer rows, features or components."


class SLLCError(ValueError):
    """Something the user can put right. Front ends show the message and no traceback.

    >>> from sllc_core import SLLCError, load_builtin
    >>> try:
    ...     load_builtin("irs")
    ... except SLLCError as error:
    ...     print(error)
    There is no ...
    """


class DataError(SLLCError):
    """A file or table cannot be read, or cannot be learned from."""


class DownloadError(DataError):
    """A built-in set is not on this machine and could not be fetched."""


class SettingsError(SLLCError):
    """A setting has a value that cannot be used."""


class SolverError(SLLCError):
    """A solver ended without an answer that can be trusted."""


class ModelFileError(SLLCError):
    """A saved model is damaged, or comes from a newer version."""


class SLLCWarning(UserWarning):
    """A fit ended properly, but with a model that has learned nothing or rests on weak ground.

    >>> import warnings
    >>> from sllc_core import SLLCWarning
    >>> warnings.simplefilter("error", SLLCWarning)  # such a fit now raises
    """
