"""What shared code asks of a generation's battle arithmetic."""

from typing import Protocol


class BattleRules(Protocol):
    pass
