"""Reads screen after screen, and follows the player from each to the next.

The tracker holds every position that fits all it has seen. Each look moves them as far as the player can have gone, and
keeps those that match the screen. If none is left, it searches the whole game again. The frame counts were chosen by
trial.
"""

from dataclasses import replace
from pathlib import Path

from calibration.screen import Screen
from pokemon.facts import GameFacts
from pokemon.observation import SCREENS_BEFORE_PLAY, Observation, ScreenName
from pokemon.symbols import TEXT_BOX_TOP
from pokemon.vision.battle_opening import BattleOpening
from pokemon.vision.changed_tiles import MIN_COPIES, ChangedTile, Substitutes
from pokemon.vision.classify import Classification
from pokemon.vision.drift import MAX_JITTER_FRAMES, Drift
from pokemon.vision.flicker import Flicker
from pokemon.vision.identity import Identity
from pokemon.vision.libraries import Libraries
from pokemon.vision.overworld import describe, describe_darkness, whereabouts
from pokemon.vision.pack import Pack
from pokemon.vision.people import narrowed
from pokemon.vision.scenery import MAX_POSITIONS, Fit, View, join
from pokemon.vision.sparkle import SparkleWatch
from pokemon.vision.sprites import Likeness
from pokemon.vision.trail import MAX_WIPE_FRAMES, MIN_STEP_FRAMES, USUAL_JITTER_FRAMES, WORST_JITTER_FRAMES, Trail
from vision.grid import NO_TEXT
from vision.observation import UNREADABLE_SCENES, Scene
from vision.stillness import Stillness

_MAX_TRANSITION_FRAMES = 600
_BOX_OPENING_FRAMES = 32  # the font loads in about 20
_SPRITES_RETURN_FRAMES = 48  # those under a box stay hidden for a while after it has closed
_PEOPLE_ARRIVE_FRAMES = 16  # in Generation II, a map fades in before its people are drawn
_AT_REST_FRAMES = 10  # a scrolling map moves every other frame, and waves every 20
_RIVAL_EVERY_FRAMES = 12
_MAX_SUBSTITUTES = 64  # eight spoilings of the water, with all its frames

UNSUPPORTED = Observation("unknown", ScreenName.UNSUPPORTED)


class Tracker:
    """Reads successive screens and follows the player's position. Call `see` at least every 7 frames.

    With no `game`, it recognises the game from the pictures.
    """

    def __init__(self, game: str | None = None, state_dir: Path | None = None) -> None:
        self._libraries = Libraries([game] if game else None, state_dir)
        self._library = self._libraries.first
        self._rival_due_at = 0  # from when another generation's packs may be tried
        self._pack: Pack | None = self._library.packs[0] if game else None
        self._identity = Identity(self._library, told=game is not None)
        self._trail = Trail()
        self._screen: Screen | None = None
        self._classification: Classification | None = None
        self._seen = Observation("unknown")
        self._recognised: Scene = "unknown"
        self._sprites_due_at = self._people_due_at = self._no_box_at = 0
        self._flicker = Flicker()
        self._opening = BattleOpening()
        self._neighbours: object = None
        self._behind_text: tuple[bytes, Fit | None] = b"", None
        self._frame: int | None = None
        self._recognised_at: int | None = None
        self._shown_at = 0  # when the present picture first showed
        self._substitutes: Substitutes = {}
        self._searched: bool | None = None  # whether this picture was at rest when searched for a changed tile
        self._had_changed_tile = False  # one that has turned black would pass for a wipe at every look
        self._stillness = Stillness()
        self._sparkles = SparkleWatch()
        self._riding: str | None = None  # when the player's sprite last showed it

    @property
    def facts(self) -> GameFacts | None:
        """The running game's facts, or None until it is recognised.

        While several releases fit, they are those of one.
        """
        return self._pack.facts if self._pack and not self._identity.unsupported else None

    @property
    def possible_facts(self) -> tuple[GameFacts, ...]:
        """The facts of each release that may be running."""
        return tuple(pack.facts for pack in self._identity.possible) if self.facts else ()

    @property
    def game_on_screen(self) -> str | None:
        """The release's name, if the pictures settle it without the help of `expect_release`."""
        return self._identity.game_on_screen

    @property
    def is_another_game(self) -> bool:
        """Whether the pictures have shown that the cartridge has no pack."""
        return self._identity.is_another_game

    def expect_release(self, game: str | None) -> None:
        """Assume that the game is this release whenever the pictures allow it. None withdraws the assumption."""
        self._identity.expected = game
        self._use_settled_pack()

    def _use_settled_pack(self) -> None:
        """Switch to the only possible release's pack, if another is in use."""
        possible = self._identity.possible
        if self._pack and len(possible) == 1 and possible[0] is not self._pack:
            if possible[0].atlas is not self._pack.atlas:
                self._trail = Trail()
            self._pack, self._screen = possible[0], None  # the next look reads the picture again

    def see(self, screen: Screen, frame: int) -> Observation:
        """Read the next screen. `frame` is the time at which it was taken, in the console's frames."""
        elapsed = 0 if self._frame is None else max(frame - self._frame, 0)
        if self._frame is None:  # the first picture may be the end of a fade
            self._await_people(frame)
        self._frame = frame
        moments = self._sprites_due_at, self._people_due_at, self._no_box_at, self._flicker.cursor_due_at
        due = any(frame - elapsed < moment <= frame for moment in moments)
        waiting = self._seen.scene in UNREADABLE_SCENES or due or self._trail.drift is not None
        may_have_moved = screen is not self._screen or elapsed >= MIN_STEP_FRAMES
        if may_have_moved or waiting:
            self._trail.pass_time(elapsed if may_have_moved else 0)
            if screen is not self._screen or not self._classification:
                self._classification, self._shown_at, self._searched = self._classify(screen), frame, None
            self._screen = screen
            if frame >= self._rival_due_at:
                self._classification = self._by_its_generation(self._classification, screen, frame)
            self._seen = self._with_vehicle(self._read(self._classification, screen, frame, elapsed))
        if self._classification:
            self._identity.see(self._classification, frame)
            self._identity.count_frames(
                self._classification, elapsed, was_read=self._seen.scene not in UNREADABLE_SCENES
            )
            if self._identity.expected:
                self._use_settled_pack()
        if self._identity.unsupported:
            return UNSUPPORTED
        if self._seen.game != self._identity.game:
            self._seen = replace(self._seen, game=self._identity.game)
        if self._seen.scene not in UNREADABLE_SCENES:
            self._recognised_at, self._recognised = frame, self._seen.scene
        if self._seen.map_id is not None:
            self._rival_due_at = frame + _MAX_TRANSITION_FRAMES
        if self._seen.scene in ("dialogue", "menu"):
            self._sprites_due_at = frame + _SPRITES_RETURN_FRAMES
        if self._pack and (release := self._pack.facts.release).has_shinies:
            return self._sparkles.see(self._seen, screen, pictures_move=release.pictures_move)
        return self._seen

    def _by_its_generation(self, own: Classification, screen: Screen, frame: int) -> Classification:
        """Return the screen's classification, first changing to another generation's packs if they read it better."""
        self._rival_due_at = frame + _RIVAL_EVERY_FRAMES
        if not (rival := self._libraries.rival(screen, own)):
            return own
        expected, self._identity = self._identity.expected, Identity(rival.library, told=False)
        self._library, self._pack, self._identity.expected = rival.library, None, expected
        self._trail, self._substitutes = Trail(), {}
        return rival

    def _classify(self, screen: Screen, changed: ChangedTile | None = None) -> Classification:
        return Classification(
            screen,
            self._library,
            self._pack,
            self._trail.likely_offsets(),
            strays=screen.doubt is not None,
            among=self._identity.candidates,
            substitutes=self._substitutes,
            changed=changed,
        )

    def _read(self, classification: Classification, screen: Screen, frame: int, elapsed: int) -> Observation:
        """Return the observation for a classified screen, and update the trail of positions."""
        if self._is_battle_opening(classification, frame):
            self._trail.disturbed_frames += elapsed
            if self._trail.drift:
                self._trail.drift.halt()
            return Observation("transition", game=self._identity.game, text=NO_TEXT)
        disturbed_frames = self._trail.disturbed_frames
        if surfer := classification.player_on_flat_sea:
            return self._adrift(classification, surfer, elapsed)
        if drift := self._trail.drift:
            if classification.writing or (self._trail.boxed and not classification.player):  # or a menu is closing
                drift.halt()
            else:
                drift.advance(elapsed, classification.player)
        if classification.writing:
            self._pack = classification.pack
            if seen := self._with_writing(classification, classification.writing):
                return self._flicker.steadied(seen, self._seen, frame) if self._library.ranked else seen
        elif (player := classification.player_in_the_dark) and self._may_be_in_the_dark():
            self._pack, self._trail = classification.pack, Trail(player=player)  # nothing shows a step
            return describe_darkness(classification.pack, player)
        elif (fit := self._place_despite_a_changed_tile(classification, screen, frame, elapsed)) and (
            seen := describe(fit)
        ):
            neighbours = {at.in_pixels for at in fit.positions}, len(seen.npcs or ())
            if neighbours != self._neighbours:
                self._neighbours, self._no_box_at = neighbours, frame + _BOX_OPENING_FRAMES
            if (
                len(fit.positions) > 1
                and seen.npcs is not None
                and frame >= max(self._sprites_due_at, self._people_due_at)
            ):
                fit = narrowed(fit, seen.npcs, box_may_open=frame < self._no_box_at)
                seen = describe(fit) or seen
            self._follow(fit)
            return replace(seen, npcs=None) if frame < self._people_due_at else seen
        wiping = self._trail.disturbed_frames > disturbed_frames
        if classification.is_faded and not (wiping and self._is_in_the_dark()):
            self._await_people(frame)
            self._trail.faded_frames += elapsed
        elif not wiping and not classification.writing and frame == self._shown_at and classification.shows_player:
            self._trail.lose_sight(elapsed)
        if self._seen.scene not in UNREADABLE_SCENES:
            self._stillness = Stillness()
        recent = self._recognised_at is not None and frame - self._recognised_at <= _MAX_TRANSITION_FRAMES
        scene = "transition" if recent else classification.unreadable.scene
        if self._stillness.has_stopped(classification.tiling, frame):
            scene = "unknown"
        return Observation(scene, game=self._identity.game, text=NO_TEXT)

    def _is_battle_opening(self, classification: Classification, frame: int) -> bool:
        """Return whether this screen lies between the flashes before a Generation II battle and the battle."""
        if not self._library.ranked or classification.writing or classification.tiling.tones == "pale":
            self._opening.end()
            return False
        return self._opening.is_showing(self._trail, frame, classification.mean_darkness)

    def _with_vehicle(self, seen: Observation) -> Observation:
        """Keep the last known vehicle while grass hides the wheels, which alone tell a rider from a walker."""
        if not (seen.player and self._trail.player and self._library.ranked):
            return seen
        if self._trail.player.role is None and not self._trail.drift:
            return replace(seen, player=replace(seen.player, riding=self._riding))
        self._riding = seen.player.riding
        return seen

    def _adrift(self, classification: Classification, surfer: Likeness, elapsed: int) -> Observation:
        """Return the observation of a sea that shows no scroll, with the position by counted steps if there is one."""
        trail, pack = self._trail, classification.pack
        if not trail.drift and trail.player and trail.free_frames <= MIN_STEP_FRAMES:
            trail.drift = Drift.starting_at(pack.facts, trail.positions, trail.player, moving=trail.moved)
        if trail.drift:
            trail.drift.blocked = classification.sides_taken
            trail.drift.advance(elapsed, surfer)
        place = whereabouts(pack.facts, trail.drift.reckoned if trail.drift else (), surfer)
        return Observation("overworld", game=pack.game, text=NO_TEXT, **place)

    def _place_despite_a_changed_tile(
        self, classification: Classification, screen: Screen, frame: int, elapsed: int
    ) -> Fit | None:
        """Match the screen to the map. If it fits badly, look for a corrupted tile, repair it, and match again."""
        disturbed_frames = self._trail.disturbed_frames
        fit = self._place(classification, elapsed)
        at_rest = frame - self._shown_at >= _AT_REST_FRAMES
        fits_well = fit and fit.wrong < MIN_COPIES and not classification.repeats_an_unknown_tile
        is_wipe = self._trail.disturbed_frames > disturbed_frames and not self._had_changed_tile
        if fits_well or is_wipe or self._searched in (True, at_rest):
            return fit
        changed = classification.find_changed_tile(at_rest=at_rest)
        self._searched, self._had_changed_tile = at_rest, changed is not None
        if not changed:
            return fit
        self._classification = self._classify(screen, changed)
        self._substitutes = dict([*self._substitutes.items(), *changed.substitutes.items()][-_MAX_SUBSTITUTES:])
        self._trail.disturbed_frames = disturbed_frames
        return self._place(self._classification, elapsed)

    def _is_in_the_dark(self) -> bool:
        """Return whether the player may be in a dark cave, where a battle's wipe has two tones, like a fade."""
        facts = self.facts
        return facts is not None and any(facts.maps[at.map_id].dark for at in self._trail.positions)

    def _await_people(self, frame: int) -> None:
        """Say nothing of who is in view for a moment, in a game that draws them late."""
        if self._library.ranked:
            self._people_due_at = frame + _PEOPLE_ARRIVE_FRAMES

    def _may_be_in_the_dark(self) -> bool:
        """Return whether a black screen can be a cave. On a lit map it is part of a battle's opening."""
        trail = self._trail
        has_lasted = (self._frame or 0) - (self._recognised_at or 0) > MAX_WIPE_FRAMES
        if not trail.positions or not self.facts or has_lasted or self._is_in_the_dark():
            return True
        return trail.faded_frames > 0 and trail.may_have_entered_the_dark(self.facts)

    def _with_writing(self, classification: Classification, seen: Observation) -> Observation | None:
        """Add the player's position to a dialogue, menu or battle.

        Return None if the screen is only a passing effect.
        """
        if seen.scene == "title" or seen.screen in SCREENS_BEFORE_PLAY:
            self._trail = Trail()
            return seen
        above_text = classification.tiling.words[:, :TEXT_BOX_TOP].tobytes()
        same_box = self._trail.boxed and self._seen.scene == seen.scene and not self._trail.free_frames
        if same_box and self._behind_text[0] == above_text:
            fit = self._behind_text[1]  # only the words have changed
        else:
            fit = self._place(classification, 0)
            if fit and (same_box or not fit.view.player) and self._library.ranked and self._trail.has_left(fit):
                fit = None  # nobody walks under a box, and a fading map or a blank battlefield can match elsewhere
        self._behind_text = above_text, fit
        if fit:
            player = fit.view.player or self._trail.player
            self._follow(fit)
            self._trail.player = player
        self._trail.boxed = True
        if not fit and seen.screen is None:
            if seen.scene == "menu" and self._recognised == "battle":
                return None  # shaken by a whole tile
            if seen.scene == "dialogue":  # with no map around it: an evolution, say, or the edges of a battle
                sliding_in = self._seen.scene == "battle" and self._seen.battle is None and not any(self._seen.text)
                return None if (self._seen.scene == "transition" or sliding_in) and not any(seen.text) else seen
        facts = classification.pack.facts
        return replace(seen, **whereabouts(facts, self._trail.resting(facts), self._trail.player))

    def _follow(self, fit: Fit) -> None:
        """Restart position tracking from the map positions that matched the screen, unless there are too many.

        With too many, tracking restarts with no known position.
        """
        self._pack = fit.view.pack
        followed = fit.complete and len(fit.positions) <= MAX_POSITIONS
        moved = fit.positions != self._trail.positions
        drift = self._trail.drift and self._trail.drift.sighted(fit.view.offset)
        drift = drift if drift and drift.is_ambiguous and set(drift.positions) == set(fit.positions) else None
        self._trail = Trail(fit.positions if followed else [], fit.view.player, moved=moved, drift=drift)

    def _place(self, classification: Classification, elapsed: int) -> Fit | None:
        """Match the screen to the map: near the last known positions first, and then anywhere in the game."""
        views, trail = classification.views, self._trail
        if not views or views[0].lighting == "fading":
            return None
        if classification.shaken:
            trail.disturbed_frames += elapsed
            return None
        if classification.pack is not self._pack or not trail.positions:
            return classification.fit
        nearest = self._nearest(views, USUAL_JITTER_FRAMES)
        if nearest and not nearest.wrong:
            return nearest
        if (
            nearest
            and not classification.writing
            and trail.may_be_wiping
            and nearest.view.is_wiped(nearest.positions[0])
        ):
            trail.disturbed_frames += elapsed
            return None
        # The open sea repeats every 8 pixels, so there the worst jitter would leave two positions for good.
        jitters = (MAX_JITTER_FRAMES, WORST_JITTER_FRAMES) if self._library.ranked else (WORST_JITTER_FRAMES,)
        for jitter_frames in jitters:
            nearest = self._nearest(views, jitter_frames)
            if nearest and not nearest.wrong:
                return nearest
        found = classification.fit
        if nearest and nearest.tolerable and (not found or found.wrong):
            return nearest
        if found and self._library.ranked and trail.is_jolt(found):
            trail.disturbed_frames += elapsed
            return None
        if found and found.complete and not found.wrong:
            return replace(found, positions=trail.within_reach(found.view.pack.facts, found.positions))
        return found

    def _nearest(self, views: list[View], jitter_frames: int) -> Fit | None:
        """Match the screen with the positions predicted from the last known ones.

        Return the first exact match, or else the closest.
        """
        nearest = None
        guessers = (self._trail.guesses(view, jitter_frames, may_be_still=len(views) == 1) for view in views)
        for guesses in zip(*guessers, strict=True):
            fit = join(view.check(list(found)) for view, found in zip(views, guesses, strict=True) if found)
            if fit and not fit.wrong:
                return fit
            nearest = fit if fit and (not nearest or fit.wrong < nearest.wrong) else nearest
        return nearest
