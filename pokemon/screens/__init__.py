"""Reads the parts of a screen that every generation draws alike: boxes, fields, dialogue and battle panels."""
