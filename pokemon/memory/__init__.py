"""Remembers the party, bag, money and badges between the screens that show them."""
