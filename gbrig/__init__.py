"""The command: reads settings and assembles the parts."""

from hal import aliases

aliases.install()
