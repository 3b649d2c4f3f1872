"""Reads Generation I's screens from a grid of symbols. Vision and the RAM reader share it, so their layouts agree."""
