"""The server around the pages: its routes, its guards and its life."""
