"""Tracks a game's progress: its playthrough, saves, boxes, events and objectives, and whether play is stuck."""
