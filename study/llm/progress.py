"""Shows a run in the terminal, or in a log."""

from contextlib import suppress

from rich.console import Console
from rich.text import Text

from study.llm.game_tools import ToolReply
from study.llm.spending import Account, Limits

MAX_LINE_LENGTH = 300


class RunProgress:
    def __init__(self, console: Console) -> None:
        self._console = console

    def note(self, text: str) -> None:
        self._print(text, "magenta")

    def says(self, text: str) -> None:
        self._print(text, "yellow")

    def call(self, number: int, name: str, arguments: dict[str, object], reply: ToolReply, spent: str) -> None:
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
        """Print a line without its escape codes. A full log or a closed terminal does not end play."""
        printable = "".join(letter if letter.isprintable() else " " for letter in line)
        encoding = self._console.encoding
        with suppress(OSError, SystemExit):  # rich exits on a broken pipe
            self._console.print(Text(printable.encode(encoding, "replace").decode(encoding), style), soft_wrap=True)


def spending_words(account: Account, limits: Limits) -> str:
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
