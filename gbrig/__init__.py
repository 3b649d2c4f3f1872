"""The command: reads settings and assembles the parts."""
