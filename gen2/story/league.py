"""The story from Ecruteak City to the Hall of Fame."""

from gen2.story.chapter import Chapter
from pokemon.facts import GameFacts


def chapter(facts: GameFacts) -> Chapter:
    """Return this release's chapter."""
    return Chapter()
