"""Generation I's StoryRules."""
