"""Measurements, each run by hand."""

from gbrig.process import compute_on_one_thread

compute_on_one_thread()  # as the command does
