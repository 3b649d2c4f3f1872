"""Playing a battle, a turn at a time or to its end."""
