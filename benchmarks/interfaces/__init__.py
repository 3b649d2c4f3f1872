"""Times each feature through each interface (command, Python API, stdio, HTTP), on a small and a large input.

Each time is a ratio to its floor: the bare emulation or decoding that it needs, timed in the same run.
"""
