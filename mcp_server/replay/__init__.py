"""Shows a recorded run again, as a video or in the browser."""
