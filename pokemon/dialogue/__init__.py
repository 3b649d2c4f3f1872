"""Talking to people, and reading what they say to its end."""
