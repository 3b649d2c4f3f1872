"""Measures lag, releases buttons on time, detects a frozen capture, and says when a game is at rest."""
