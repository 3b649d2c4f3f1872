"""Parses the screens of Gold, Silver and Crystal from a grid of symbols."""
