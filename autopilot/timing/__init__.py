"""Lag, late releases and frozen pictures: what the play loop must know about time."""
