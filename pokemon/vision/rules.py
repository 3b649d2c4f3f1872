"""What shared code asks of a generation's screens and ROMs."""

from typing import Protocol


class ScreenRules(Protocol):
    pass
