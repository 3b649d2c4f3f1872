"""Reads a game's facts and pictures from a cartridge dump."""
