"""Errors, files and notices: the plumbing that every other folder uses."""
