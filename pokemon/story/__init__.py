"""The story's engine: events, people, gifts and places, which each generation fills with its own."""
