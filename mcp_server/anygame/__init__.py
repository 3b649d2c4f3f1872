"""The work behind the tools for any game: timed scripts, filmstrips and waits."""
