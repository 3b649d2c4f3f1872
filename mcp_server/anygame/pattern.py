"""Runs the agent's regular expressions within limits, so that one cannot hang the server or fill its memory."""

import math
import re
from collections.abc import Iterable

from common.errors import BadInput

MAX_SEARCH_S = 0.25
MAX_REPEATS = 20_000


class Pattern:
    """A regular expression from the agent, with limits on its size and its matching time."""

    def __init__(self, source: str) -> None:
        import regex  # few runs need it

        # The library writes out each counted repeat in full while compiling, where no timeout applies.
        least_counts = (re.sub(r"\D", "", count) for count in re.findall(r"\{([^{},]*)", source))
        if math.prod(max(1, int(count or 1)) for count in least_counts) > MAX_REPEATS:
            raise BadInput(f"The pattern's {{counts}} multiply to over {MAX_REPEATS}. Use + or * in their place.")
        try:
            re.compile(source)  # holds it to Python's own syntax, which has no recursion
            self._compiled = regex.compile(source, regex.MULTILINE)
        except (re.error, regex.error, RecursionError, OverflowError, ValueError) as fault:
            raise BadInput(f"The pattern is not a regular expression: {fault}. Put \\ before a plain ?(*+[.") from None

    def search(self, text: str) -> str | None:
        """Return the first match in the text, or None. Raises BadInput if matching takes too long."""
        try:
            found = self._compiled.search(text, timeout=MAX_SEARCH_S, concurrent=True)
        except TimeoutError:
            raise BadInput("The pattern takes too long to match. Remove its nested repeats.") from None
        return found[0] if found else None

    def search_any(self, texts: Iterable[str]) -> str | None:
        """Return the first match in any of the texts, each taken as it is and then as one line."""
        forms = dict.fromkeys(form for text in texts if text.strip() for form in (text, " ".join(text.split())))
        return next((found for found in map(self.search, forms) if found is not None), None)
