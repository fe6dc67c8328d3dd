"""The lessons, one a file, in the order of the talk."""
