"""What each language of a game provides: its menu labels, battle words and message patterns."""
