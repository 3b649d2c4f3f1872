"""Looks up a game's story events, people, gifts and places, from the tables that each generation supplies."""
