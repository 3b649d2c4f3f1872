"""MCP clients that play the game: scripted players, a language model, and A/B studies of them."""
