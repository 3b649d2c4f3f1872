"""Shows a run in the terminal, or in a log."""

from rich.console import Console
from rich.text import Text

from study.llm.game_tools import ToolReply
from study.llm.spending import Limits, Usage

LONGEST_LINE = 300


class RunProgress:
    def __init__(self, console: Console) -> None:
        self._console = console

    def note(self, text: str) -> None:
        self._print(text, "magenta")

    def says(self, text: str) -> None:
        self._print(text, "yellow")

    def call(self, number: int, name: str, arguments: dict[str, object], reply: ToolReply, spent: str) -> None:
        given = ", ".join(f"{key}={value!r}" for key, value in arguments.items())
        self._print(f"{number:>4} {name}({given[:LONGEST_LINE]})  [{spent}]", "cyan")
        told = reply.fields
        if reply.refused or "reason" in told:
            self._print(
                f"     {told.get('outcome', 'refused')}: {told.get('reason', reply.text)[:LONGEST_LINE]}", "red"
            )
        if news := [*told.get("events", ()), *([f"in {told['map']}"] if "map" in told else ())]:
            self._print(f"     {'; '.join(news)}", "green")

    def _print(self, line: str, style: str) -> None:
        """A model's words may hold anything, escape codes included."""
        printable = "".join(letter if letter.isprintable() else " " for letter in line)
        self._console.print(Text(printable, style), soft_wrap=True)


def spending_words(spent: Usage, limits: Limits) -> str:
    tokens = f"{spent.tokens:,}" + (f" of {limits.tokens:,}" if limits.tokens else "") + " tokens"
    if spent.cached_tokens:
        tokens += f", {spent.cached_tokens / spent.tokens:.0%} cached"
    if spent.usd is None:
        return tokens
    return f"{tokens}, ${spent.usd:,.2f}" + ("" if limits.usd is None else f" of ${limits.usd:,.2f}")
