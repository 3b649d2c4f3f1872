"""From a capture to an Observation, by pixels alone."""

from hal import aliases

aliases.install()
