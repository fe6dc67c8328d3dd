"""`Dataset`, the built-in sets, splitting and preparation."""
