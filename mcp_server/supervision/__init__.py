"""What the operator allows, and the ways in which a person steps in."""
