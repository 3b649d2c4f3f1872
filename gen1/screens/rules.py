"""Generation I's ScreenRules."""
