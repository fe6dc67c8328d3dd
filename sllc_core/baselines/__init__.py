"""The methods that the paper compares SLLC with."""
