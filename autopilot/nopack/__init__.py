"""Plays a cartridge that has no game pack, from what any Game Boy game shows: text, menus, scrolling and sprites."""
