"""Exponential backoff for searches that keep finding nothing new."""


class Backoff:
    """Limits the searches made for one reason. After each, the wait until the next one doubles."""

    def __init__(self, shortest_frames: int, longest_frames: int) -> None:
        self._shortest, self._longest = shortest_frames, longest_frames
        self._gap = self._next = 0

    def is_due(self, now: int) -> bool:
        return now >= self._next

    def take(self, now: int) -> bool:
        """Return whether a search is allowed at frame `now`, and if so start the next wait."""
        if not self.is_due(now):
            return False
        rested = now > self._next + self._longest
        self._gap = self._shortest if rested else min(max(2 * self._gap, self._shortest), self._longest)
        self._next = now + self._gap
        return True

    def persists(self, present: bool, now: int) -> bool:
        """Return whether to search because of a symptom, which must have been `present` for the shortest wait."""
        if not present:
            self.reset()
            return False
        is_new = not self._gap
        return self.take(now) and not is_new

    def reset(self) -> None:
        self._gap = self._next = 0
