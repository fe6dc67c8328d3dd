"""The visitor's own data, uploaded or drawn. It lives in the session and nowhere else."""
