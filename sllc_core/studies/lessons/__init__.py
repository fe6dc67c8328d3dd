"""The experiments behind the lessons, small enough to follow a slider."""
