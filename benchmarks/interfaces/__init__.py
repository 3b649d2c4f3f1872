"""Times each feature through each way in, on a small and a large input, as a ratio to its floor in the same run."""
