"""Whose game this is and how it is going: playthroughs, objectives, notes and the stuck warning."""
