"""Records test presses and the screens after them, and infers which button each GPIO line is wired to."""

import itertools
from collections import Counter
from dataclasses import dataclass, field

from autopilot.wires.effects import DIRECTIONS
from autopilot.wires.judgement import ANY_WIRE, Wire, WireEvidence
from hal.buttons import Button
from pokemon.observation import Observation, ScreenName
from pokemon.timing import PokemonTiming

CARD_HEADING, CARD_HEADING_ROW = "TEST CARD", 13
NOTHING = "nothing"
STEADY_LOOKS = 2  # a torn frame may show a word once
LOOKS_IN_TWO_STEPS = 9
MAX_BAG_DRAWINGS = 3  # after one press


@dataclass(slots=True)
class ObservedPress:
    """One test press, with the screen before it and every screen seen until the next press."""

    line: Button | None  # None for the time before the first press
    before: Observation
    after: list[Observation] = field(default_factory=list)


class Evidence:
    """The log of a wiring test's presses and screens, and what can be inferred from it."""

    def __init__(self) -> None:
        self.seen = Observation("unknown")
        self.trials = [ObservedPress(None, self.seen)]

    def pressed(self, line: Button) -> None:
        self.trials.append(ObservedPress(line, self.seen))

    def saw(self, seen: Observation) -> None:
        self.seen = seen
        self.trials[-1].after.append(seen)

    def summary(self) -> WireEvidence:
        """Return what the presses have shown: from the test card if it was reached, and else from the game."""
        on_card = [(trial, idle) for trial in self.trials if (idle := held_on_card(trial.before)) is not None]
        if not on_card:
            stuck = self.stuck_button()
            return WireEvidence({line: self.wires(line) for line in Button}, frozenset([stuck] if stuck else []))
        held = frozenset.intersection(*(idle for _, idle in on_card))
        return WireEvidence(
            stuck=held, readout={trial.line: _listed(trial) - held for trial, _ in on_card if trial.line}
        )

    def wires(self, line: Button) -> frozenset[Wire]:
        """Return every button that this line could be wired to, given the game's responses so far."""
        possible = ANY_WIRE
        for trial, following in itertools.zip_longest(self.trials, self.trials[1:]):
            effect = _effect(trial) if trial.line is line else None
            if effect == NOTHING and trial.before.screen == ScreenName.BAG:  # a mark shows after the cursor moves
                later = _effect(following) if following else None
                effect = NOTHING if later in ("previous", "next") else later if later == "marked" else None
            elif effect == "marked":  # this press only uncovered it
                effect = None
            if effect:
                possible &= {wire for wire in possible if effect in _effects_of(wire, trial.before)}
        return possible

    def line_to(self, button: Button) -> Button | None:
        """Return a line that is known to press this button, or None."""
        return next((line for line in (button, *Button) if self.wires(line) == {button}), None)

    def is_informative(self, line: Button) -> bool:
        """Return whether pressing this line on the present screen could tell two of its possible wirings apart."""
        effects = [_effects_of(wire, self.seen) for wire in self.wires(line)]
        return any(one and other and not one & other for one in effects for other in effects)

    def may_have_marked(self) -> bool:
        """Return whether the last press may have been SELECT marking a bag item, which shows nothing at first."""
        return self.trials[-1].before.screen == ScreenName.BAG and _effect(self.trials[-1]) == NOTHING

    def stuck_button(self) -> Button | None:
        """Return a button that seems to be stuck down, judging by what the game does with nothing pressed.

        The game gives Down priority over the other directions, so a stuck Down hides them.
        """
        if found := next(filter(None, map(_stuck_direction, self.trials)), None):
            return found
        signs = Counter(filter(None, map(_stuck_closing_button, self.trials)))
        if found := next((button for button, count in signs.items() if count >= 2), None):
            return found
        if any(_screens(trial).count("bag") > MAX_BAG_DRAWINGS for trial in self.trials):
            return Button.SELECT  # held, it marks and unmarks an item over and over
        others = {*DIRECTIONS} - {Button.DOWN}
        masked = all(self.wires(line) and not self.wires(line) & others for line in DIRECTIONS)
        return Button.DOWN if masked and self.seen.player and self.seen.player.facing == "down" else None


def _screens(trial: ObservedPress) -> list[str | None]:
    """Return the names of the screens seen after a press, in order and without consecutive repeats."""
    return [screen for screen, _ in itertools.groupby(seen.screen for seen in trial.after)]


def _listed(trial: ObservedPress) -> frozenset[Button]:
    """Return the buttons that the test card listed after this press."""
    shown = Counter(button for seen in trial.after for button in held_on_card(seen) or ())
    return frozenset(button for button, looks in shown.items() if looks >= STEADY_LOOKS)


def _stuck_closing_button(trial: ObservedPress) -> Button | None:
    """Return the button that must be stuck, if this press opened a screen which then closed by itself."""
    screens = [screen for screen in _screens(trial) if screen]
    came_back = len(screens) > 1 and screens[-1] == trial.before.screen
    return PokemonTiming().button_signs.get((screens[-2], screens[-1])) if came_back else None


def _stuck_direction(trial: ObservedPress) -> Button | None:
    """Return the direction that seems stuck, if after this press the player kept walking or turned back."""
    walk = [seen for seen in trial.after if seen.scene == "overworld"]
    players = [seen.player for seen in walk if seen.player and seen.player.facing]
    if not players or len({seen.map_id for seen in walk} - {None}) > 1:
        return None
    facing = players[-1].facing
    turned_back = trial.before.scene == "overworld" and _turn(trial) not in (None, facing)
    walked_on = sum(player.stride is not None for player in players) > LOOKS_IN_TWO_STEPS
    return Button(facing) if facing and (turned_back or walked_on) else None


def has_no_save(seen: Observation) -> bool:
    """Return whether this is the main menu with no CONTINUE: only NEW GAME and OPTION."""
    return seen.screen == ScreenName.MAIN_MENU and seen.menu is not None and len(seen.menu.options) < 3


def held_on_card(seen: Observation) -> frozenset[Button] | None:
    """Return the buttons that the practice cartridge's test card lists as held, or None on any other screen."""
    if len(seen.text) <= CARD_HEADING_ROW or CARD_HEADING not in seen.text[CARD_HEADING_ROW]:
        return None
    words = " ".join(seen.text[CARD_HEADING_ROW + 1 :]).lower().split()
    return frozenset(button for button in Button if button in words)


def _effects_of(wire: Wire, seen: Observation) -> set[str]:
    """Return the effects that a button can have on this screen. It is empty for a screen that the test ignores."""
    table: dict[Wire, set[str]]
    if seen.scene == "overworld" and seen.player and seen.player.facing:
        table = {way: {way.value} for way in DIRECTIONS}
        table |= {Button.START: {"menu"}, Button.A: {NOTHING, "speech"}}
        table[Button(seen.player.facing)].add(NOTHING)  # there may be a wall ahead
    elif seen.screen == ScreenName.START_MENU and seen.menu:
        on_exit = seen.menu.cursor == len(seen.menu.options) - 1
        table = {Button.UP: {"previous"}, Button.DOWN: {"next"}, Button.B: {"back"}, Button.START: {"back"}}
        table[Button.A] = {"back" if on_exit else "on"}
    elif seen.screen == ScreenName.BAG and seen.menu and seen.items and not _marked(seen):
        moves = {NOTHING, "previous", "next"}
        on_item = seen.menu.cursor is not None and seen.menu.cursor < len(seen.items)
        table = {Button.UP: moves, Button.DOWN: moves, Button.B: {"back"}, Button.A: {"on", "back"}}
        table[Button.SELECT] = {"marked"} if on_item else {NOTHING}
    elif seen.screen == ScreenName.CONTINUE:
        table = {Button.A: {"on"}, Button.B: {"back"}}
    else:
        return set()
    return table.get(wire, {NOTHING})


def _effect(trial: ObservedPress) -> str | None:
    """Return what a press did, such as "menu" or "next", or None if the screens after it do not show."""
    before = trial.before
    if not trial.after or not _effects_of(None, before) or any(seen.scene == "no_signal" for seen in trial.after):
        return None
    after = trial.after[-1]
    if before.scene == "overworld":
        if any(seen.screen == ScreenName.START_MENU for seen in trial.after):
            return "menu"
        return _turn(trial) or {"overworld": NOTHING, "dialogue": "speech"}.get(after.scene)
    if after.screen == before.screen:
        return _effect_in_place(before, after)
    way_back = {"start_menu": None, "bag": "start_menu", "continue": "main_menu"}[before.screen or ""]
    if after.scene in ("unknown", "transition") and before.screen != ScreenName.CONTINUE:
        return None
    return "back" if (after.screen == way_back if way_back else after.scene == "overworld") else "on"


def _effect_in_place(before: Observation, after: Observation) -> str | None:
    """Return what a press did when the screen stayed the same: it moved the cursor, marked an item, or nothing."""
    if before.screen == ScreenName.BAG and _marked(after):
        return "marked"
    if not (before.menu and after.menu and before.menu.cursor is not None and after.menu.cursor is not None):
        return NOTHING if before.screen == ScreenName.CONTINUE else None
    count = len(before.menu.options)
    return {count - 1: "previous", 1: "next", 0: NOTHING}.get((after.menu.cursor - before.menu.cursor) % count)


def _turn(trial: ObservedPress) -> str | None:
    """Return the first direction in which the player turned or stepped after a press, if any."""
    facing = trial.before.player.facing if trial.before.player else None
    for seen in trial.after:
        player = seen.player if seen.scene == "overworld" else None
        if player and player.facing and (player.facing != facing or player.stride):
            return player.facing
    return None


def _marked(seen: Observation) -> bool:
    """Return whether an item in the menu is marked for swapping, as SELECT does."""
    return seen.menu is not None and seen.menu.marked is not None
