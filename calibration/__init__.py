"""Finds the Game Boy's picture in a capture and recovers its pixels. Knows no game.

The terms used here: a capture is the video device's whole picture. The lattice is the grid of enlarged Game Boy pixels
in it, and a window is a 160×144 crop of that grid. A shade is one of the Game Boy's four tones. A judge is a function,
supplied by the caller, that scores how much a screen looks like a known game.

Thresholds in this package are tuning values unless a comment gives their source. benchmarks/recovery.py measures
their effect on simulated rigs.
"""
