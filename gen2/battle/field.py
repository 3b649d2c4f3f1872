"""Follows what Generation II's moves, items and weather do to each side during a battle."""

import re

from gen2.battle.effects import Effect
from gen2.battle.stats import Changes
from gen2.battle_messages import BEGINNINGS, CUES, ENDINGS, SHIELDS, WEATHERS, Condition
from pokemon.battle.field import Field
from pokemon.battle.stats import MAX_STAGES, within_stages
from pokemon.facts import MoveFacts
from pokemon.observation import Observation, Pokemon, ScreenName

PASSED_ON: set[Condition] = {"seeded", "cursed", "perishing", "watched", "confused", "curled", "identified"}
HELD_BY_THE_OTHER: set[Condition] = {"bound", "watched", "in_love", "aiming"}  # these end when the other leaves
SELF_HARMING: set[Condition] = {"seeded", "cursed", "nightmare", "bound", "confused", "perish_song"}
BY_MOVE: dict[str, Condition] = {"DEFENSE CURL": "curled", "MINIMIZE": "minimized", "BATON PASS": "passing"}


class Gen2Field(Field):
    """A Field that tracks stat stages, screens, weather and conditions such as Leech Seed, Mean Look or Perish Song."""

    ours: Changes
    theirs: Changes
    _new_side = Changes
    _mover: Changes | None = None  # the side that last used a move
    _has_shown_menu = False  # in this battle

    @property
    def is_lesson(self) -> bool:
        return self._has_shown_menu and not self.our_panel  # the Dude sends nobody out

    def see(self, seen: Observation) -> None:
        super().see(seen)
        self._has_shown_menu = bool(self.their_panel) and (
            self._has_shown_menu or seen.screen == ScreenName.BATTLE_MENU
        )
        if seen.screen == ScreenName.BATTLE_MENU:
            self.ours.conditions.discard("passing")
            self.theirs.conditions.discard("passing")
            # A refusal that the enemy gets no turn for is not bad luck: the battle is one that must be fought.
            if self._last_messages and re.search(CUES["no_escape"], self._last_messages[-1]):
                self.bars_escape |= not self.ours.is_trapped
            self._last_messages.clear()

    def hear(self, message: str) -> None:
        if re.search(CUES["hooked"], message):  # which is said before the enemy's panel is drawn
            self.theirs.conditions.add("hooked")
        super().hear(message)

    def _successor(self, side: Changes) -> Changes:
        """Return the side of the next Pokémon. Screens and weather stay, and Baton Pass hands on more."""
        other = self.theirs if side is self.ours else self.ours
        after = Changes(shielded=side.shielded, weather=side.weather)
        if "passing" in side.conditions:
            after.stages, after.accuracy, after.evasion = side.stages, side.accuracy, side.evasion
            after.focused, after.conditions = side.focused, (side.conditions & PASSED_ON) | {"passing"}
        other.conditions -= {"bound"} if "passing" in side.conditions else HELD_BY_THE_OTHER
        return after

    def _follow_our_stats(self, panel: Pokemon) -> None:
        _see_status(self.ours, panel)

    def _follow_their_stats(self, panel: Pokemon) -> None:
        _see_status(self.theirs, panel)

    def _use(self, move: MoveFacts, side: Changes) -> None:
        side.streak = side.streak + 1 if side.last_move == move.key else 1
        side.last_move, self._mover = move.key, side
        side.conditions -= {"bonded", "aiming"}
        if move.key in BY_MOVE:
            side.conditions.add(BY_MOVE[move.key])
        if move.effect in (Effect.TRANSFORM, Effect.MIMIC, Effect.SKETCH) and side is self.ours:
            self._borrow_moves()

    def _follow_effects(self, message: str, side: Changes) -> None:
        side = self._subject(message)  # a message may name both
        for patterns, change in ((BEGINNINGS, set.add), (ENDINGS, set.discard)):
            for condition, pattern in patterns.items():
                if found := re.search(pattern, message):
                    change(self._subject(found.groupdict().get("who") or message).conditions, condition)
        for pattern, (stat, is_up) in SHIELDS.items():
            if pattern in message:
                (side.shielded.add if is_up else side.shielded.discard)(stat)
                return
        for pattern, weather in WEATHERS.items():
            if pattern in message:
                self.ours.weather = self.theirs.weather = weather
        if cue := next((cue for cue, pattern in CUES.items() if re.search(pattern, message)), None):
            self._follow_cue(cue, side)
        else:
            self._follow_stages(message, side)
        for each in (self.ours, self.theirs):
            each.may_hurt_itself = bool(each.conditions & SELF_HARMING) or each.weather == "sand"
        self.binder = self.ours if "encored" in self.ours.conditions else None

    def _subject(self, words: str) -> Changes:
        return self.theirs if words.startswith(self._words.enemy) else self.ours

    def _follow_stages(self, message: str, side: Changes) -> None:
        words = self._words
        direction = (words.rose in message) - (words.fell in message)
        label = next((label for label in words.stats if f"'s {label}" in message), None)
        if not direction or not label:
            return
        stages = direction * (2 if any(word in message for word in words.greatly) else 1)
        if stat := words.stats[label]:
            side.shift(stat, stages)
        elif label == "ACCURACY":
            side.accuracy = within_stages(side.accuracy + stages)
        else:
            side.evasion = within_stages(side.evasion + stages)

    def _follow_cue(self, cue: str, side: Changes) -> None:
        """Apply one of the messages in CUES."""
        other = self.theirs if side is self.ours else self.ours
        match cue:
            case "enemy_sent":
                self.theirs = self._successor(self.theirs)
            case "dragged_out" if side is self.ours:
                self.ours = self._successor(side)
            case "dragged_out":
                self.theirs = self._successor(side)
            case "missed" if self._mover:
                self._mover.streak = 0
                self._mover.conditions.discard("passing")
            case "interrupted":
                side.streak, side.out_of_reach = 0, False
            case "FLY" | "DIG":
                side.last_move = cue
            case "hazed":
                for each in (side, other):
                    each.stages, each.accuracy, each.evasion = {}, 0, 0
            case "copied":
                side.stages, side.accuracy, side.evasion = dict(other.stages), other.accuracy, other.evasion
            case "maximized":
                side.stages["attack"] = MAX_STAGES
            case "focused":
                side.focused = True
            case "disguised":
                side.disguised = True
            case "poison_hurt":
                side.toxic_turns += 1
            case "perish_song":
                side.conditions.add("perish_song")
                other.conditions.add("perish_song")


def _see_status(side: Changes, panel: Pokemon) -> None:
    """End the conditions that go with a status, once the panel shows a level in its place again."""
    if side.status and panel.level and not panel.status:
        side.conditions -= {"toxic", "nightmare"}
        side.toxic_turns = 0
    if panel.status or panel.level:
        side.status = panel.status
