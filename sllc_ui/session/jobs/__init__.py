"""A visitor's background jobs. They survive reruns and page changes, and end when the visitor leaves."""
