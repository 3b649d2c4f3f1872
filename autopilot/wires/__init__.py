"""Judges whether each button's wire works, for the play loop, the operator's page and `doctor`."""
