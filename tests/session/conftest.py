from tests.visiting import empty_server  # noqa: F401
