"""Defines the overlay's HTTP routes: pages, event stream and controls. The Guard middleware checks tokens first."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter, Body, HTTPException, Request, Response
from fastapi.sse import EventSourceResponse
from pydantic import StringConstraints

from hal.buttons import Button
from mcp_server.overlay.feed import MAX_VIEWERS, Feed
from mcp_server.supervision.controls import Controls
from mcp_server.supervision.questions import MAX_ANSWER, Questions

STATIC = Path(__file__).parent / "static"
MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
AnswerText = Annotated[str, StringConstraints(strip_whitespace=True, max_length=MAX_ANSWER)]

# Every handler is async, since the threads that would run a plain one can all be taken by an agent's calls.


@cache
def _files_in(folders: tuple[Path, ...]) -> dict[str, tuple[bytes, str]]:
    """Return the contents and media type of each web file in these folders, by its name."""
    paths = (path for folder in folders for path in folder.glob("[!.]*") if path.suffix in MEDIA_TYPES)
    return {path.name: (path.read_bytes(), MEDIA_TYPES[path.suffix]) for path in paths}


def _file(name: str, *folders: Path) -> Response:
    """Return the response that serves a web file from one of these folders."""
    if not (found := _files_in(folders).get(name)):
        raise HTTPException(404)
    return Response(found[0], media_type=found[1])


def static_routes(pages: Mapping[str, str], *folders: Path) -> APIRouter:
    """Return routes for the overlay's files and those in `folders`. `pages` names the file that each path shows."""
    routes = APIRouter()

    @routes.get("/static/{name}")
    async def static(name: str) -> Response:
        return _file(name, STATIC, *folders)

    async def page(request: Request) -> Response:
        return await static(pages[request.scope["path"]])

    for path in pages:
        routes.add_api_route(path, page)
    return routes


def page_routes(feed: Feed) -> APIRouter:
    """Return the routes of the stream view, the operator view, the game's own files and the event stream."""
    routes = static_routes({"/": "stream.html", "/operator": "operator.html"})

    @routes.get("/game/{name}")
    async def game_file(name: str) -> Response:
        return _file(name, *filter(None, [feed.game_files]))

    @routes.get("/events")
    async def events(view: Literal["stream", "operator"] = "stream") -> Response:
        if feed.viewers >= MAX_VIEWERS:
            raise HTTPException(503, f"The overlay takes {MAX_VIEWERS} viewers at most.")
        return EventSourceResponse(feed.stream(operator_view=view == "operator"))

    return routes


def control_routes(controls: Controls, questions: Questions) -> APIRouter:
    """Return the HTTP routes by which the operator stops, pauses or takes over play, and answers questions.

    One also clears the tripwire, the alarm raised when the agent announces an edit of memory or saves.
    """
    routes = APIRouter(prefix="/controls")

    @routes.post("/stop")
    async def stop() -> None:
        controls.set_mode("stopped")

    @routes.post("/mode")
    async def set_mode(mode: Annotated[Literal["agent", "paused", "person"], Body(embed=True)]) -> None:
        controls.set_mode(mode)

    @routes.post("/pad")
    async def hold(buttons: Annotated[list[Button], Body(embed=True, max_length=len(Button))]) -> None:
        controls.hold(buttons)

    @routes.post("/answer")
    async def answer(question: Annotated[str, Body()], text: Annotated[AnswerText, Body()]) -> None:
        if not text:
            raise HTTPException(422, "The answer is blank. Type a few words.")
        questions.answer(question, text, by="operator")

    @routes.post("/clear-tripwire")
    async def clear_tripwire(sentences: Annotated[list[str] | None, Body(embed=True)] = None) -> None:
        controls.clear_tripwire(sentences)

    @routes.post("/presence")
    async def presence() -> None:
        questions.see_operator()

    return routes
