"""Getting from one square to another, anywhere in the game."""

from autopilot.navigation.intents import approach, navigate_smart, navigate_to
from autopilot.navigation.straight import walk

__all__ = ["approach", "navigate_smart", "navigate_to", "walk"]
