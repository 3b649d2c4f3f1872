"""The reference player, batch runs and the A/B report."""

from hal import aliases

aliases.install()
