"""What is known of the world: the pack's maps, the lasting memory, and how things stand right now."""
