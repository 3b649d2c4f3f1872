"""Reads a running game from an emulator's memory, through its generation's RAM reader."""
