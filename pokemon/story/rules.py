"""What shared code asks of a generation's story and places."""

from typing import Protocol


class StoryRules(Protocol):
    pass
