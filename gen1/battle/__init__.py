"""Generation I's battle arithmetic, and the advice that follows from it."""
