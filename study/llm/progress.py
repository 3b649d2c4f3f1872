"""Prints the progress of a model's run to a terminal or a log."""

from contextlib import suppress

from rich.console import Console
from rich.text import Text

from study.llm.game_tools import ToolReply
from study.llm.spending import Account, Limits

MAX_LINE_LENGTH = 300


class RunProgress:
    """Prints notes, the model's words and its tool calls, each kind in its own colour."""

    def __init__(self, console: Console) -> None:
        self._console = console

    def note(self, text: str) -> None:
        self._print(text, "magenta")

    def says(self, text: str) -> None:
        self._print(text, "yellow")

    def call(self, number: int, name: str, arguments: dict[str, object], reply: ToolReply, spent: str) -> None:
        """Print a tool call, the reason if it failed, and any events or new map."""
        given = ", ".join(f"{key}={value!r}" for key, value in arguments.items())
        self._print(f"{number:>4} {name}({given[:MAX_LINE_LENGTH]})  [{spent}]", "cyan")
        told = reply.fields
        if reply.refused or "reason" in told:
            self._print(
                f"     {told.get('outcome', 'refused')}: {told.get('reason', reply.text)[:MAX_LINE_LENGTH]}", "red"
            )
        if news := [*told.get("events", ()), *([f"in {told['map']}"] if "map" in told else ())]:
            self._print(f"     {'; '.join(news)}", "green")

    def _print(self, line: str, style: str) -> None:
        """Print a line with control characters blanked. Output errors are ignored, so that they cannot end play."""
        printable = "".join(letter if letter.isprintable() else " " for letter in line)
        encoding = self._console.encoding
        with suppress(OSError, SystemExit):  # rich exits on a broken pipe
            self._console.print(Text(printable.encode(encoding, "replace").decode(encoding), style), soft_wrap=True)


def spending_words(account: Account, limits: Limits) -> str:
    """Describe the tokens and dollars spent, and their limits, in one phrase."""
    spent, unconfirmed = account.spent, account.unconfirmed
    words = f"{spent.tokens:,}" + (f" of {limits.tokens:,}" if limits.tokens else "") + " tokens"
    if spent.cached_tokens:
        words += f", {spent.cached_tokens / spent.tokens:.0%} cached"
    if spent.usd is not None:
        words += f", ${spent.usd:,.2f}" + ("" if limits.usd is None else f" of ${limits.usd:,.2f}")
    if unconfirmed.requests:
        most = f"{unconfirmed.tokens:,} tokens" if unconfirmed.usd is None else f"${unconfirmed.usd:,.2f}"
        words += f", and up to {most} for lost answers"
    return words
