"""The replay page, and what it asks for. Each viewer has a place of their own in the run."""

import threading
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query

from hal.interface import FRAMES_PER_SECOND
from mcp_server.overlay.images import png_url
from mcp_server.overlay.routes import static_routes
from mcp_server.replay.run import Run

MOST_PICTURES = 30  # in one request
LONGEST_STEP_FRAMES = 128


def replay_routes(run: Run) -> APIRouter:
    routes, emulator = static_routes({"/": "replay.html"}), threading.Lock()

    @routes.get("/run")
    def whole_run() -> dict[str, object]:
        calls = [
            run.line(index) | {"first": call.first_frame, "last": min(call.last_frame, run.film.last_frame)}
            for index, call in enumerate(run.calls)
        ]
        return {"game": run.game, "frames": run.film.last_frame, "fps": FRAMES_PER_SECOND, "calls": calls}

    @routes.get("/calls/{number}")
    def one_call(number: int) -> dict[str, object]:
        if not 1 <= number <= len(run.calls):
            raise HTTPException(404, f"This run has {len(run.calls)} calls.")
        call = run.calls[number - 1]
        return {"tool": call.tool, "arguments": call.arguments, "content": call.content, "seconds": call.seconds}

    @routes.get("/film")
    def film(
        start: Annotated[int, Query(ge=0, le=run.film.last_frame)],
        step: Annotated[int, Query(ge=1, le=LONGEST_STEP_FRAMES)] = 1,
        count: Annotated[int, Query(ge=1, le=MOST_PICTURES)] = 1,
    ) -> list[dict[str, object]]:
        frames = sorted({min(start + number * step, run.film.last_frame) for number in range(count)})
        with emulator:
            return [
                {"frame": frame, "picture": png_url(run.film.picture_at(frame)), "pad": sorted(run.film.held_at(frame))}
                for frame in frames
            ]

    return routes
