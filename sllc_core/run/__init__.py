"""`Settings`, their links, and the `Run` that they give, in cached stages."""
