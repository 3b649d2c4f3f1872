"""Reading one screen, with no memory of others."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from calibration.screen import Screen
from pokemon.observation import Observation
from pokemon.symbols import CURSOR, TEXT_BOX_TOP, TOP_LEFT
from pokemon.vision.classify import Classification
from pokemon.vision.overworld import describe, whereabouts
from pokemon.vision.pack import load_library
from pokemon.vision.people import vouches_for_faint_matches
from pokemon.vision.scenery import Fit
from pokemon.vision.sprites import PLAYER_TOP, SURE_WINDOWS, Likeness
from vision.tiles import ALIGNED

# The least and the most that known tiles score, by their layout.
_ALIGNED_SCORES, _SCROLLED_SCORES, _SHAKEN_SCORES = (0.6, 1.0), (0.25, 0.75), (0.2, 0.3)
_KINDS_BEYOND_CHANCE = 5  # any straight edge is a known tile or two
_FOUND_ANYWHERE = (None, "choice", "yes_no", "party_action", "party")  # any HP bar can pass for a cropped party list


class ScreenReader:
    """It finds the game among `games`, or among all the packs: those shipped, and those learnt into `state_dir`."""

    def __init__(self, games: Sequence[str] | None = None, state_dir: Path | None = None) -> None:
        self.library = load_library(games, state_dir)

    def read(self, screen: Screen) -> Observation:
        glance = Classification(screen, self.library)
        is_suspect = not glance.writing and (not glance.fit or glance.fit.wrong or glance.repeats_an_unknown_tile)
        if is_suspect and (changed := glance.find_changed_tile(at_rest=True)):
            glance = Classification(screen, self.library, changed=changed)
        if glance.writing and _is_in_doubt(glance.writing, glance):
            return Observation("unknown", text=glance.writing.text)
        fit = glance.fit
        if (seen := glance.writing) and fit and _places_the_player(fit):
            seen = replace(seen, **whereabouts(fit.view.pack.facts, fit.positions, fit.view.player))
        seen = seen or (describe(fit) if fit else None)
        if seen and seen.npcs is not None and fit:
            is_whole = not fit.view.sprites.may_hide_someone and vouches_for_faint_matches(fit, seen.walkable)
            seen = seen if is_whole else replace(seen, npcs=None)
        if seen and seen.player and fit and fit.view.player and fit.view.player.windows < SURE_WINDOWS:
            seen = replace(seen, player=replace(seen.player, facing=None, riding=None))
        return glance.named(seen) if seen else glance.unreadable

    def judge(self, screen: Screen) -> float:
        """From 0 to 1, how well this is cut out of a capture: its tiles are known, and they lie where they should."""
        glance = Classification(screen, self.library, strays=False)
        if not glance.known_share:
            return 0.0
        off_grid = _SHAKEN_SCORES if glance.shaken else _SCROLLED_SCORES
        least, most = _ALIGNED_SCORES if glance.tiling.offset == ALIGNED else off_grid
        least, most = _SHAKEN_SCORES if glance.displaced else (least, most)
        variety = min(1.0, glance.known_kinds / _KINDS_BEYOND_CHANCE)
        return glance.known_share * variety * (least + (most - least) * _layout(glance))


def _places_the_player(fit: Fit) -> bool:
    """From what the boxes leave of the map."""
    view = fit.view
    return fit.complete and not view.lacks_player and bool(view.player or view.evidence.any())


def _is_in_doubt(seen: Observation, glance: Classification) -> bool:
    if glance.grid and glance.pack.screens.leave_scene_in_doubt(seen, glance.grid):
        return True
    # With neither its words nor a map, a text box may as well be a battle's
    return seen.scene == "dialogue" and not seen.dialogue_lines and not glance.fit


def anchoring(glance: Classification) -> float:
    """1 if something lies where it only can in the true window, and a half for a menu that has a twin elsewhere."""
    sprites = (view.sprites.player for view in glance.views if view.player)
    if any(one and one.top == PLAYER_TOP and _is_surely_the_player(one.likeness) for one in sprites):
        return 1
    if not (seen := glance.writing):
        return 0
    if seen.dialogue_lines or seen.party or (seen.battle and (seen.battle.enemy or seen.battle.player)):
        return 1
    # A corner that a crop has taken is put back wherever the window is, and so says nothing of the column
    has_corner = glance.tiling.whole[TEXT_BOX_TOP, [0, -1]].any()
    has_text_box = has_corner and glance.grid is not None and glance.grid[TEXT_BOX_TOP].startswith(TOP_LEFT)
    has_unread_menu = not seen.menu and any(CURSOR in row for row in glance.grid or ())  # named by a corner alone
    return 0.5 if has_text_box or (seen.screen not in _FOUND_ANYWHERE and not has_unread_menu) else 0


def _is_surely_the_player(likeness: Likeness) -> bool:
    return likeness.role in ("player", "bicycle", "surf") and likeness.windows >= SURE_WINDOWS


def _layout(glance: Classification) -> float:
    """A window that is off by whole tiles knows as many of them, but has the boxes or the player out of place."""
    if seen := glance.writing:
        panels = (seen.battle.enemy, seen.battle.player) if seen.battle else ()
        signs = sum(map(bool, (seen.screen, seen.menu, seen.party, *panels)))
        return 1.0 if seen.dialogue_lines or seen.scene == "title" else min(1.0, 0.1 + 0.35 * signs)
    players = (view.sprites.player for view in glance.views if view.player and not view.lacks_player)
    return max((sprite.likeness.share for sprite in players if sprite and sprite.top == PLAYER_TOP), default=0.0)
