"""A recorded run, shown again: as a video, or in the browser."""
