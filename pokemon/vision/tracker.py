"""Reading screen after screen, and following the player from each to the next.

It holds every position that fits all it has seen. Each look moves them as far as the player can have gone, and keeps
those that the view bears out. If none is left it searches the whole game again.
"""

from dataclasses import replace
from pathlib import Path

from calibration.screen import Screen
from pokemon.facts import GameFacts
from pokemon.observation import SCREENS_BEFORE_PLAY, Observation, ScreenName
from pokemon.symbols import TEXT_BOX_TOP
from pokemon.vision.changed_tiles import MIN_COPIES, ChangedTile, Substitutes
from pokemon.vision.classify import Classification
from pokemon.vision.identity import Identity
from pokemon.vision.overworld import NO_TEXT, describe, whereabouts
from pokemon.vision.pack import Pack, load_library
from pokemon.vision.people import narrowed
from pokemon.vision.scenery import MAX_POSITIONS, Fit, View, join
from pokemon.vision.trail import MIN_STEP_FRAMES, USUAL_JITTER_FRAMES, WORST_JITTER_FRAMES, Trail
from vision.observation import UNREADABLE_SCENES, Scene
from vision.stillness import Stillness

_MAX_TRANSITION_FRAMES = 600
_BOX_OPENING_FRAMES = 32  # the font loads in about 20
_SPRITES_RETURN_FRAMES = 48  # those under a box stay hidden for a while after it has closed
_AT_REST_FRAMES = 10  # a scrolling map moves every other frame, and waves every 20
_MAX_SUBSTITUTES = 64  # eight spoilings of the water, with all its frames

UNSUPPORTED = Observation("unknown", ScreenName.UNSUPPORTED)


class Tracker:
    """With no `game` it finds the game from the pictures. Give it a look at least every 7 frames."""

    def __init__(self, game: str | None = None, state_dir: Path | None = None) -> None:
        self._library = load_library([game] if game else None, state_dir)
        self._pack: Pack | None = self._library.packs[0] if game else None
        self._identity = Identity(self._library, told=game is not None)
        self._trail = Trail()
        self._screen: Screen | None = None
        self._glance: Classification | None = None
        self._seen = Observation("unknown")
        self._recognised: Scene = "unknown"
        self._sprites_due_at = self._no_box_at = 0
        self._company: object = None
        self._behind_text: tuple[bytes, Fit | None] = b"", None
        self._frame: int | None = None
        self._recognised_at: int | None = None
        self._shown_at = 0  # when the present picture first showed
        self._substitutes: Substitutes = {}
        self._searched: bool | None = None  # whether this picture was at rest when searched for a changed tile
        self._had_changed_tile = False  # one that has turned black would pass for a wipe at every look
        self._stillness = Stillness()

    @property
    def facts(self) -> GameFacts | None:
        """None until a game is recognised. Until it is settled, those of a release that fits all that was seen."""
        return self._pack.facts if self._pack and not self._identity.unsupported else None

    @property
    def possible_facts(self) -> tuple[GameFacts, ...]:
        """The facts of each release that may be running."""
        return tuple(pack.facts for pack in self._identity.possible) if self.facts else ()

    @property
    def game_on_screen(self) -> str | None:
        """The release, if it is certain without the help of `expect_release`."""
        return self._identity.game_on_screen

    def expect_release(self, game: str | None) -> None:
        """Take the game for this release whenever the pictures allow it. None withdraws the expectation."""
        self._identity.expected = game
        self._use_settled_pack()

    def _use_settled_pack(self) -> None:
        possible = self._identity.possible
        if self._pack and len(possible) == 1 and possible[0] is not self._pack:
            if possible[0].atlas is not self._pack.atlas:
                self._trail = Trail()
            self._pack, self._screen = possible[0], None  # the next look reads the picture again

    def see(self, screen: Screen, frame: int) -> Observation:
        """`frame` is the time at which the picture was taken, in the console's frames."""
        elapsed = 0 if self._frame is None else max(frame - self._frame, 0)
        self._frame = frame
        due = any(frame - elapsed < moment <= frame for moment in (self._sprites_due_at, self._no_box_at))
        waiting = self._seen.scene in UNREADABLE_SCENES or due
        may_have_moved = screen is not self._screen or elapsed >= MIN_STEP_FRAMES
        if may_have_moved or waiting:
            self._trail.pass_time(elapsed if may_have_moved else 0)
            if screen is not self._screen or not self._glance:
                self._glance, self._shown_at, self._searched = self._classify(screen), frame, None
            self._screen = screen
            self._seen = self._read(self._glance, screen, frame, elapsed)
        if self._glance:
            self._identity.see(self._glance, frame)
            if self._identity.expected:
                self._use_settled_pack()
        if self._identity.unsupported:
            return UNSUPPORTED
        if self._seen.game != self._identity.game:
            self._seen = replace(self._seen, game=self._identity.game)
        if self._seen.scene not in UNREADABLE_SCENES:
            self._recognised_at, self._recognised = frame, self._seen.scene
        if self._seen.scene in ("dialogue", "menu"):
            self._sprites_due_at = frame + _SPRITES_RETURN_FRAMES
        return self._seen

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

    def _read(self, glance: Classification, screen: Screen, frame: int, elapsed: int) -> Observation:
        disturbed_frames = self._trail.disturbed_frames
        if glance.writing:
            self._pack = glance.pack
            if seen := self._with_writing(glance, glance.writing):
                return seen
        elif (fit := self._place_despite_a_changed_tile(glance, screen, frame, elapsed)) and (seen := describe(fit)):
            company = {at.in_pixels for at in fit.positions}, len(seen.npcs or ())
            if company != self._company:
                self._company, self._no_box_at = company, frame + _BOX_OPENING_FRAMES
            if len(fit.positions) > 1 and seen.npcs is not None and frame >= self._sprites_due_at:
                fit = narrowed(fit, seen.npcs, box_may_open=frame < self._no_box_at)
                seen = describe(fit) or seen
            self._follow(fit)
            return seen
        wiping = self._trail.disturbed_frames > disturbed_frames
        if glance.tiling.tones in ("two", "pale") and not (wiping and self._is_in_the_dark()):
            self._trail.faded_frames += elapsed
        elif not wiping and not glance.writing and frame == self._shown_at and glance.shows_player:
            self._trail.lose_sight(elapsed)
        if self._seen.scene not in UNREADABLE_SCENES:
            self._stillness = Stillness()
        recent = self._recognised_at is not None and frame - self._recognised_at <= _MAX_TRANSITION_FRAMES
        scene = "transition" if recent else glance.unreadable.scene
        if self._stillness.has_stopped(glance.tiling, frame):
            scene = "unknown"
        return Observation(scene, game=self._identity.game, text=NO_TEXT)

    def _place_despite_a_changed_tile(
        self, glance: Classification, screen: Screen, frame: int, elapsed: int
    ) -> Fit | None:
        """Place the view. If it fits badly, look for a changed tile, and place it again with that one's substitute."""
        disturbed_frames = self._trail.disturbed_frames
        fit = self._place(glance, elapsed)
        at_rest = frame - self._shown_at >= _AT_REST_FRAMES
        fits_well = fit and fit.wrong < MIN_COPIES and not glance.repeats_an_unknown_tile
        is_wipe = self._trail.disturbed_frames > disturbed_frames and not self._had_changed_tile
        if fits_well or is_wipe or self._searched in (True, at_rest):
            return fit
        changed = glance.find_changed_tile(at_rest=at_rest)
        self._searched, self._had_changed_tile = at_rest, changed is not None
        if not changed:
            return fit
        self._glance = self._classify(screen, changed)
        self._substitutes = dict([*self._substitutes.items(), *changed.substitutes.items()][-_MAX_SUBSTITUTES:])
        self._trail.disturbed_frames = disturbed_frames
        return self._place(self._glance, elapsed)

    def _is_in_the_dark(self) -> bool:
        """There a wipe has two tones, as a fade has anywhere."""
        facts = self.facts
        return facts is not None and any(facts.maps[at.map_id].dark for at in self._trail.positions)

    def _with_writing(self, glance: Classification, seen: Observation) -> Observation | None:
        if seen.scene == "title" or seen.screen in SCREENS_BEFORE_PLAY:
            self._trail = Trail()
            return seen
        above_text = glance.tiling.words[:, :TEXT_BOX_TOP].tobytes()
        if (
            self._trail.boxed
            and self._seen.scene == seen.scene
            and not self._trail.free_frames
            and self._behind_text[0] == above_text
        ):
            fit = self._behind_text[1]  # only the words have changed
        else:
            fit = self._place(glance, 0)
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
        facts = glance.pack.facts
        return replace(seen, **whereabouts(facts, self._trail.resting(facts), self._trail.player))

    def _follow(self, fit: Fit) -> None:
        self._pack = fit.view.pack
        followed = fit.complete and len(fit.positions) <= MAX_POSITIONS
        self._trail = Trail(fit.positions if followed else [], fit.view.player)

    def _place(self, glance: Classification, elapsed: int) -> Fit | None:
        views, trail = glance.views, self._trail
        if not views or views[0].lighting == "fading":
            return None
        if glance.shaken:
            trail.disturbed_frames += elapsed
            return None
        if glance.pack is not self._pack or not trail.positions:
            return glance.fit
        nearest = self._nearest(views, USUAL_JITTER_FRAMES)
        if nearest and not nearest.wrong:
            return nearest
        if nearest and not glance.writing and trail.may_be_wiping and nearest.view.is_wiped(nearest.positions[0]):
            trail.disturbed_frames += elapsed
            return None
        nearest = self._nearest(views, WORST_JITTER_FRAMES)
        if nearest and not nearest.wrong:
            return nearest
        found = glance.fit
        if nearest and nearest.tolerable and (not found or found.wrong):
            return nearest
        if found and found.complete and not found.wrong:
            return replace(found, positions=trail.within_reach(found.view.pack.facts, found.positions))
        return found

    def _nearest(self, views: list[View], jitter_frames: int) -> Fit | None:
        """The first guess that the view bears out or, failing that, the one it contradicts least."""
        nearest = None
        guessers = (self._trail.guesses(view, jitter_frames, may_be_still=len(views) == 1) for view in views)
        for guesses in zip(*guessers, strict=True):
            fit = join(view.check(list(found)) for view, found in zip(views, guesses, strict=True) if found)
            if fit and not fit.wrong:
                return fit
            nearest = fit if fit and (not nearest or fit.wrong < nearest.wrong) else nearest
        return nearest
