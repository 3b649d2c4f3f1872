"""Whether each button's wire works: one judgement for the play loop, the operator's page and `doctor`."""
