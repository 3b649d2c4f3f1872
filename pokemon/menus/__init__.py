"""Everything that is done in a menu: items, the party, shops, the PC, names and saving."""
