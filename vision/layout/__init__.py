"""Makes sense of the writing in a game with no pack: its boxes, which of it is dialogue, and its menus."""
