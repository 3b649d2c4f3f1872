"""The tools, one module per topic. The registry finds them here."""
