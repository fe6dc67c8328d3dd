from tests.visiting import empty_server, started  # noqa: F401
