"""The hardware abstraction layer (HAL): presses buttons, captures frames and keeps time. Knows no game."""
