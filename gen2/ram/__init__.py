"""Reads an Observation of Gold, Silver or Crystal from an emulator's work RAM."""
