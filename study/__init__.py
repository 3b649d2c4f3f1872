"""The reference player, batch runs and the A/B report."""
