"""From a capture to an Observation, by pixels alone."""
