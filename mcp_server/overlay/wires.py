"""Notices a button whose presses, the agent's or a person's, do not show where they must."""

from typing import NamedTuple

from gen1.observation import STEPS, Observation
from hal.buttons import Button
from mcp_server.game import Game

ANSWER_FRAMES, TITLE_FRAMES = 45, 180  # the title plays a cry before it gives way
SUSPECT_PRESSES = 3  # in a row
SCENE_FRAMES = 900  # on the map, a scene or a tune can take the pad away for this long


class _Press(NamedTuple):
    button: Button
    screen: object
    due_at: int


class WireWatch:
    def __init__(self, game: Game) -> None:
        self._game = game
        self._shown, self._silent = set[Button](), set[Button]()
        self._ignored_at: dict[Button, list[int]] = {}  # since it last showed
        self._held = frozenset[Button]()
        self._before = game.watcher.seen
        self._awaited: _Press | None = None
        game.watcher.on_look.append(self._see)

    @property
    def answering(self) -> list[Button]:
        return [button for button in Button if button in self._shown and button not in self._silent]

    @property
    def silent(self) -> list[Button]:
        return [button for button in Button if button in self._silent]

    def _see(self, seen: Observation) -> None:
        held, now = self._game.hal.pad.held, self._game.watcher.now
        if fresh := held - self._held:
            self._pressed(fresh, now)
        self._held, self._before = held, seen
        if press := self._awaited:
            if seen.scene == "no_signal":
                self._awaited = None
            elif _meaning(seen) != press.screen:
                self._showed(press.button)
            elif now >= press.due_at:
                self._ignored(press.button, now, on_the_map=seen.scene == "overworld")

    def _showed(self, button: Button) -> None:
        self._awaited = None
        self._shown.add(button)
        self._silent.discard(button)
        self._ignored_at.pop(button, None)

    def _ignored(self, button: Button, now: int, *, on_the_map: bool) -> None:
        self._awaited = None
        if button not in self._silent:
            (frames := self._ignored_at.setdefault(button, [])).append(now)
            if len(frames) >= SUSPECT_PRESSES and (not on_the_map or now - frames[0] > SCENE_FRAMES):
                self._silent.add(button)

    def _pressed(self, fresh: frozenset[Button], now: int) -> None:
        button, before = min(fresh), self._before
        if self._awaited:
            if fresh != {self._awaited.button}:
                self._awaited = None  # a change could now be either's
        elif len(fresh) == 1 and _must_show(before, button):
            patience = TITLE_FRAMES if before.scene == "title" else ANSWER_FRAMES
            self._awaited = _Press(button, _meaning(before), now + self._game.session.lag_frames + patience)


def _must_show(seen: Observation, button: Button) -> bool:
    if seen.scene == "overworld" and seen.player and seen.player.facing and not seen.player.stride:
        return button is Button.START or (button.value in STEPS and button.value != seen.player.facing)
    if seen.scene == "title":
        return button in (Button.A, Button.START)
    if seen.menu:
        return button is Button.A or (button is Button.B and seen.screen == "start_menu")
    return seen.scene == "dialogue" and seen.prompt and button in (Button.A, Button.B)  # a battle's words linger


def _meaning(seen: Observation) -> object:
    return seen.scene, seen.screen, seen.map_id, seen.player, seen.menu, seen.dialogue
