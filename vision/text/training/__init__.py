"""Makes the text reader's glyph classifier and word list. Nothing here runs in play."""
