"""Reads one screen, with no memory of others.

The scores and thresholds were chosen by trial.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from calibration.screen import Screen
from calibration.window_choice import CONFIRMED, RECOGNISED
from pokemon.observation import Observation
from pokemon.symbols import CURSOR, TEXT_BOX_TOP, TOP_LEFT
from pokemon.vision.classify import Classification
from pokemon.vision.libraries import Libraries
from pokemon.vision.overworld import describe, describe_darkness, whereabouts
from pokemon.vision.pack import Library
from pokemon.vision.people import map_explains_faint_matches
from pokemon.vision.scenery import Fit
from pokemon.vision.sprites import PLAYER_TOP, SURE_WINDOWS, Likeness
from vision.grid import NO_TEXT
from vision.tiles import ALIGNED

# The range of `judge`'s score for each kind of offset. The layout decides where in the range a screen falls.
_ALIGNED_SCORES, _SCROLLED_SCORES, _SHAKEN_SCORES = (0.6, 1.0), (0.25, 0.75), (0.2, 0.3)
_UNRIVALLED_VERDICTS = 40
_KINDS_BEYOND_CHANCE = 5  # any straight edge is a known tile or two
_UNANCHORED_SCREENS = (
    None,
    "choice",
    "yes_no",
    "party_action",
    "party",
)  # any HP bar can pass for a cropped party list


class ScreenReader:
    """Reads single screens with the packs of `games`, or by default all packs, both shipped and in `state_dir`."""

    def __init__(self, games: Sequence[str] | None = None, state_dir: Path | None = None) -> None:
        self.libraries = Libraries(games, state_dir)
        self.library = self._judging = self.libraries.first
        self._unrivalled = 0  # verdicts that are left to the last library that gave a good one

    def classify(self, screen: Screen) -> Classification:
        """Match the screen with the packs of the generation that it is from."""
        own = Classification(screen, self.library)
        return self.libraries.rival(screen, own) or own

    def read(self, screen: Screen) -> Observation:
        """Return what the screen shows, leaving out whatever one picture cannot settle."""
        classification = self.classify(screen)
        if player := classification.player_in_the_dark:
            return classification.named(describe_darkness(classification.pack, player))
        is_suspect = not classification.writing and (
            not classification.fit or classification.fit.wrong or classification.repeats_an_unknown_tile
        )
        if is_suspect and (changed := classification.find_changed_tile(at_rest=True)):
            classification = Classification(screen, classification.library, changed=changed)
        if classification.writing and _is_in_doubt(classification.writing, classification):
            return Observation("unknown", text=classification.writing.text)
        fit = classification.fit
        if (seen := classification.writing) and fit and _places_the_player(fit):
            seen = replace(seen, **whereabouts(fit.view.pack.facts, fit.positions, fit.view.player))
        seen = seen or (describe(fit) if fit else None)
        if seen and seen.npcs is not None and fit:
            is_whole = not fit.view.sprites.may_hide_someone and map_explains_faint_matches(fit, seen.walkable)
            seen = seen if is_whole else replace(seen, npcs=None)
        if seen and seen.player and fit and fit.view.player and fit.view.player.windows < SURE_WINDOWS:
            seen = replace(seen, player=replace(seen.player, facing=None, riding=None))
        return classification.named(seen) if seen else classification.unreadable

    def judge(self, screen: Screen) -> float:
        """Score from 0 to 1 how well a screen was cropped from its capture: are its tiles known, and in their right
        places?
        """
        library, self._unrivalled = self._judging, self._unrivalled - 1
        score = _score(screen, library)
        for other in self.libraries.others(library) if score < CONFIRMED and self._unrivalled < 0 else ():
            if (rival := _score(screen, other)) > max(score, RECOGNISED):
                score, library = rival, other
        if score >= CONFIRMED:
            self._judging, self._unrivalled = library, _UNRIVALLED_VERDICTS
        return score


def _score(screen: Screen, library: Library) -> float:
    """Return `judge`'s score by one generation's packs."""
    classification = Classification(screen, library, strays=False)
    if not classification.known_share:
        return 0.0
    off_grid = _SHAKEN_SCORES if classification.shaken else _SCROLLED_SCORES
    low, high = _ALIGNED_SCORES if classification.tiling.offset == ALIGNED else off_grid
    low, high = _SHAKEN_SCORES if classification.displaced else (low, high)
    variety = min(1.0, classification.known_kinds / _KINDS_BEYOND_CHANCE)
    return classification.known_share * variety * (low + (high - low) * _layout(classification))


def _places_the_player(fit: Fit) -> bool:
    """Return whether enough of the map shows around the boxes to trust the matched position."""
    view = fit.view
    return fit.complete and not view.lacks_player and bool(view.player or view.evidence.any())


def _is_in_doubt(seen: Observation, classification: Classification) -> bool:
    """Return whether too much of the screen is hidden to be sure of its scene."""
    if classification.grid and classification.pack.screens.leave_scene_in_doubt(seen, classification.grid):
        return True
    # With neither its words nor a map, a text box may as well be a battle's
    return seen.scene == "dialogue" and not seen.dialogue_lines and not classification.fit


def anchoring(classification: Classification) -> float:
    """Score the evidence that a screen's crop is in the right place.

    It is 1 if the player, text or a panel lies exactly where it must, 0.5 for a box that could be elsewhere too, or 0.
    """
    sprites = (view.sprites.player for view in classification.views if view.player)
    if any(one and one.top == PLAYER_TOP and _is_surely_the_player(one.likeness) for one in sprites):
        return 1
    if not (seen := classification.writing):
        return 0
    if seen.dialogue_lines or seen.party or (seen.battle and (seen.battle.enemy or seen.battle.player)):
        return 1
    # A corner that a crop has taken is put back wherever the window is, and so says nothing of the column
    has_corner = classification.tiling.whole[TEXT_BOX_TOP, [0, -1]].any()
    rows = classification.grid or NO_TEXT
    has_text_box = has_corner and rows[TEXT_BOX_TOP].startswith(TOP_LEFT)
    has_unread_menu = not seen.menu and any(CURSOR in row for row in rows)  # named by a corner alone
    return 0.5 if has_text_box or (seen.screen not in _UNANCHORED_SCREENS and not has_unread_menu) else 0


def _is_surely_the_player(likeness: Likeness) -> bool:
    return likeness.role in ("player", "bicycle", "surf") and likeness.windows >= SURE_WINDOWS


def _layout(classification: Classification) -> float:
    """Score from 0 to 1 whether the boxes or the player are in their right places.

    A crop that is off by whole tiles has as many known tiles as the right one, so only this tells them apart.
    """
    if seen := classification.writing:
        panels = (seen.battle.enemy, seen.battle.player) if seen.battle else ()
        signs = sum(map(bool, (seen.screen, seen.menu, seen.party, *panels)))
        return 1.0 if seen.dialogue_lines or seen.scene == "title" else min(1.0, 0.1 + 0.35 * signs)
    players = (view.sprites.player for view in classification.views if view.player and not view.lacks_player)
    return max((sprite.likeness.share for sprite in players if sprite and sprite.top == PLAYER_TOP), default=0.0)
