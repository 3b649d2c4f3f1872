"""The pages that show the game to viewers and to the operator."""
