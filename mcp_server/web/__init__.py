"""Runs the HTTP server, and controls who may use it."""
