"""Samples the game for the overlay's web pages, on threads of its own, and only while somebody watches."""

import logging
import threading
import time
from collections.abc import Callable
from typing import Self

from autopilot.commentary import Commentator
from mcp_server.host import Host
from mcp_server.overlay.activity import Activity
from mcp_server.overlay.feed import Feed
from mcp_server.overlay.images import png_url
from mcp_server.overlay.panels import GamePanels
from mcp_server.overlay.spending import shown_spending
from mcp_server.running import RunningGame
from mcp_server.supervision.controls import Controls
from mcp_server.supervision.oversight import Oversight

log = logging.getLogger(__name__)

PICTURE_S, STORY_S, INSTRUMENTS_S, WAY_S, BEAT_S = 1 / 30, 0.1, 0.2, 1, 2
MAX_MILESTONES = 20
IDLE_S = 0.1
# A game in lock-step runs at full speed, so the overlay's share of the CPU slows it down.
LOCK_STEP_SHARE, REAL_TIME_SHARE = 0.03, 0.2
SEND_COST_S = 0.0002  # of the web thread's time, for each viewer
MAX_GAP_S = 1
NO_GAME = dict.fromkeys(("picture", "game", "objective", "way", "capture", "reading", "map", "rig", "shadow"))


class OverlaySampler:
    """Samples the game and publishes the overlay's panels.

    The controls and the log are published by a second thread that takes no game lock, so they work if the game hangs.
    """

    def __init__(self, host: Host, oversight: Oversight, controls: Controls, *, settle_frames: int) -> None:
        self.feed, self.activity = Feed(), Activity(self._commentator)
        self._host, self._oversight, self._controls, self._settle_frames = host, oversight, controls, settle_frames
        self._panels: GamePanels | None = None
        self._due: dict[float, float] = {}
        self._opened_at = time.time()
        self._closed = threading.Event()
        self._threads = [
            threading.Thread(target=self._run, args=(work,), name="overlay", daemon=True)
            for work in (self._show_game, self._show_supervision)
        ]
        host.on_call.append(self.activity.call)
        host.on_game.append(self._follow)
        controls.on_event.append(self.activity.event)
        oversight.questions.on_answer.append(self.activity.event)
        if host.running:
            self._follow(host.running)

    def __enter__(self) -> Self:
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._closed.set()
        for thread in self._threads:
            thread.join(MAX_GAP_S)
        self.feed.close()

    def _follow(self, game: RunningGame) -> None:
        """Start showing a game that has just been switched on."""
        with game.state.lock:
            self._panels = GamePanels(game, self._settle_frames)
        self.feed.game_files = self._panels.own.files or self.feed.game_files

    def _commentator(self) -> Commentator:
        """Return the commentator of the game that is running, or that ran last."""
        return self._panels.game.plugin.commentator() if self._panels else Commentator()

    def _current_panels(self) -> GamePanels | None:
        """Return the panels of the running game, or None while it is off."""
        panels = self._panels
        return panels if panels and panels.game is self._host.running else None

    def _run(self, show: Callable[[], None]) -> None:
        """Call `show` again and again while anybody watches. An error is logged once, and the loop goes on."""
        last_fault = None
        while not self._closed.is_set():
            if not self.feed.viewers:
                self._closed.wait(IDLE_S)
                continue
            try:
                show()
            except Exception as error:  # a panel must never end the overlay
                if repr(error) != last_fault and self._host.running:
                    log.exception("The overlay could not read the game")
                last_fault = repr(error)
                self._closed.wait(IDLE_S)

    def _show_game(self) -> None:
        began, cpu_began = time.monotonic(), time.thread_time()
        self.feed.publish(self._sample())
        self._rest(began, time.thread_time() - cpu_began + SEND_COST_S * self.feed.viewers)

    def _show_supervision(self) -> None:
        self.feed.publish(self._supervision())
        if self._is_due(BEAT_S):
            self.feed.publish({"beat": {"seconds": round(time.time() - self._opened_at), "viewers": self.feed.viewers}})
        self._closed.wait(2 * STORY_S if self._is_lock_step() and self._oversight.lease.is_acting else STORY_S)

    def _rest(self, began: float, cost_s: float) -> None:
        """Sleep until the next sample, for long enough to keep the overlay within its share of the CPU.

        `cost_s` is what the last sample cost. In lock-step the pause is also counted in the process's CPU time, since
        on a busy machine the game gets only part of each second.
        """
        period_s = max(PICTURE_S, cost_s / (LOCK_STEP_SHARE if self._is_lock_step() else REAL_TIME_SHARE))
        cpu_due, latest = time.process_time() + period_s - cost_s, began + MAX_GAP_S
        self._closed.wait(min(began + period_s, latest) - time.monotonic())
        while self._is_lock_step() and self._oversight.lease.is_acting and not self._closed.is_set():
            if (owed_s := min(cpu_due - time.process_time(), latest - time.monotonic())) <= 0:
                return
            self._closed.wait(max(owed_s, PICTURE_S))

    def _is_lock_step(self) -> bool:
        """Say whether the game runs only during calls, at full speed, rather than in real time."""
        game = self._host.running
        return game is not None and not game.session.real_time and self._controls.mode != "person"

    def _sample(self) -> dict[str, object]:
        """Return the contents of the game's panels that are due."""
        if not (panels := self._current_panels()):
            return NO_GAME | {"pad": [], "portraits": []}
        sample = panels.moving()
        if self._is_due(STORY_S):
            sample |= panels.story()
        if self._is_due(WAY_S):
            way = panels.own.way()
            sample["way"] = way and {"url": png_url(way.picture), "here": way.here}
        if self.feed.has_operator_view and self._is_due(INSTRUMENTS_S):
            sample |= panels.instruments()
        return sample

    def _is_due(self, every_s: float) -> bool:
        """Say whether the work with this period is due, and if it is, start its next period."""
        if due := time.monotonic() >= self._due.get(every_s, 0):
            self._due[every_s] = time.monotonic() + every_s
        return due

    def _supervision(self) -> dict[str, object]:
        """Return the panels that do not read the game: controls, notices, spending, milestones and the log."""
        panels, oversight, controls = self._current_panels(), self._oversight, self._controls
        question, holder = oversight.questions.open, oversight.lease.holder
        notices, activity = self._host.notices.current, self.activity
        return {
            "control": {
                "mode": controls.mode,
                "client": holder.name if holder else None,
                "question": {"id": question.id, "text": question.text} if question else None,
                "tripwire": controls.tripped,
                "sentences": controls.tripped_sentences,
                "held": bool(controls.tripped and controls.tripwire_holds),
                "edits": list(panels.game.state.memory_edits) if panels else [],
                "troubles": list(notices),
            },
            "notices": [{"kind": kind, "text": text} for kind, text in notices.items()],  # they can name files
            "spending": shown_spending(oversight.spending),
            "milestones": [each._asdict() for each in activity.milestones.milestones[-MAX_MILESTONES:]],
            "say": activity.said,
            "log": {"calls": activity.milestones.calls, "lines": activity.lines(oversight.under_way.copy().values())},
        }
