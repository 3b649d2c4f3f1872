"""Benchmarks of gbrig's speed, memory and accuracy. Each is a script that is run by hand."""

from gbrig.process import compute_on_one_thread

compute_on_one_thread()  # as the command does
