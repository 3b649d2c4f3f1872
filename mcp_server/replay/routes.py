"""The HTTP routes of the replay page. The server keeps no position, so each viewer seeks on their own."""

import hashlib
import math
import re
import threading
import unicodedata
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Query

from hal.interface import FRAMES_PER_SECOND
from mcp_server.overlay.images import png_url
from mcp_server.overlay.routes import static_routes
from mcp_server.replay.run import Run

MAX_PICTURES = 30  # in one request
MAX_STEP_FRAMES = 128
MAX_QUERY = 200
NAMED_FOLDERS = 4  # enough to tell a study's runs apart


def replay_routes(run: Run) -> APIRouter:
    """Return the routes that serve the replay page, and this run's calls, search and pictures.

    A request that names another `record` is refused: its page was opened before this server took the address.
    """
    end = run.film.last_frame
    identity = hashlib.sha256(ascii((run.folder, end, run.calls[:1])).encode()).hexdigest()[:12]

    def is_this_record(record: str = identity) -> None:
        if record != identity:
            raise HTTPException(410, "The server now has another record.")

    routes, emulator = APIRouter(dependencies=[Depends(is_this_record)]), threading.Lock()
    routes.include_router(static_routes({"/": "replay.html"}))

    @cache
    def texts() -> list[str]:
        every = (
            [call.tool, line["phrase"], line["milestones"], call.arguments, call.content]
            for line, call in zip(run.lines, run.calls, strict=True)
        )
        return [_plain(" ".join(_words(parts))) for parts in every]

    @routes.get("/run")
    def whole_run() -> dict[str, object]:
        calls = [
            line | {"first": min(call.first_frame, end), "last": min(call.last_frame, end)}
            for line, call in zip(run.lines, run.calls, strict=True)
        ]
        name = "/".join(run.folder.parts[1:][-NAMED_FOLDERS:])
        about = {"record": identity, "name": name, "game": run.game, "title": run.commentator.title(run.game)}
        return about | {"assist": run.assist, "frames": end, "fps": FRAMES_PER_SECOND, "calls": calls}

    @routes.get("/search")
    def search(words: Annotated[str, Query(max_length=MAX_QUERY)]) -> list[int]:
        """Return the numbers of the calls that have all these words, in their arguments or their reply."""
        wanted = [_pattern(word) for word in _plain(words).split()]
        return [number for number, text in enumerate(texts(), 1) if all(word.search(text) for word in wanted)]

    @routes.get("/calls/{number}")
    def one_call(number: int) -> dict[str, object]:
        if not 1 <= number <= len(run.calls):
            raise HTTPException(404, f"This run has {len(run.calls)} calls.")
        call = run.calls[number - 1]
        return {"tool": call.tool, "arguments": call.arguments, "content": dict(call.told), "seconds": call.seconds}

    @routes.get("/film")
    def film(
        start: Annotated[int, Query(ge=0, le=end)],
        step: Annotated[int, Query(ge=1, le=MAX_STEP_FRAMES)] = 1,
        count: Annotated[int, Query(ge=1, le=MAX_PICTURES)] = 1,
        wait: bool = True,
    ) -> list[dict[str, object]]:
        if not wait and (behind := run.film.frames_to_run(start)):
            minutes = math.ceil(behind / FRAMES_PER_SECOND / 60)
            raise HTTPException(503, f"Playing up to here for the first time: {minutes} min of the game to go.")
        frames = sorted({min(start + number * step, end) for number in range(count)})
        with emulator:
            return [
                {"frame": frame, "picture": png_url(run.film.picture_at(frame)), "pad": sorted(run.film.held_at(frame))}
                for frame in frames
            ]

    return routes


def _words(value: object) -> Iterator[str]:
    """Yield every field's name and value. A field that is null was not given, and is left out."""
    if isinstance(value, Mapping):
        yield from _words([[name, part] for name, part in value.items() if part is not None])
    elif isinstance(value, list):
        for part in value:
            yield from _words(part)
    else:
        yield str(value)


def _pattern(word: str) -> re.Pattern[str]:
    """Return the regex for one search word. A word matches anywhere, and a number only whole: 23 not in 1230."""
    return re.compile(rf"(?<!\d){word}(?!\d)" if word.isdecimal() else re.escape(word))


def _plain(text: str) -> str:
    """Return the text in lower case, without accents or underscores, so that "cafe bar" finds CAFÉ_BAR."""
    letters = unicodedata.normalize("NFKD", text.casefold().replace("_", " "))
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", letters))
