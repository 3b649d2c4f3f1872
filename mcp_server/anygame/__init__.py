"""Playing a game that has no pack: timed scripts, waits, and profiles that say where to look."""
