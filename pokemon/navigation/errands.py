"""Performs the moves of a route that take more than walking, such as Cut, Surf, Fly, lifts and boulder pushes."""

from hal.buttons import Button
from pokemon.dialogue.speech import read_on, read_speech
from pokemon.labels import find_label
from pokemon.menus.choosing import close_menus, pick
from pokemon.menus.cursor import NotOffered
from pokemon.menus.items import use_item
from pokemon.menus.party import use_field_move
from pokemon.navigation.legs import Leg
from pokemon.navigation.shortcuts import ROPE
from pokemon.navigation.state import BATTLE_OPENING_FRAMES, STALL_FRAMES
from pokemon.navigation.walker import await_controls, delay_frames, nudge
from pokemon.observation import Direction, Place, ScreenName
from pokemon.session import PokemonSession
from pokemon.story.rules import story_tables
from pokemon.world.chart import STEP_FRAMES, chart
from pokemon.world.scenery import SPRITES_RETURN_FRAMES
from pokemon.world.view import possible_spots, sprites, standing

ERRAND_BUDGET_FRAMES = 1500  # an errand is not cut short by the call's budget, so that none is left half done
PUSH_HOLD_FRAMES = 14  # the game needs two tries, and ignores the pad once the boulder moves
PUSH_FRAMES = 90  # the slide and the dust
LANDING_FRAMES = 600  # the longest wait for Fly or Dig to end


def face(session: PokemonSession, direction: Direction) -> bool:
    """Turn towards a square that cannot be walked into. Return whether the player now faces it."""
    for _ in range(3):
        if session.seen.player and session.seen.player.facing == direction:
            return True
        nudge(session, Button(direction))
        session.wait_until(lambda seen: seen.player and seen.player.facing == direction, _answer_frames(session))
    return False


def press_a(session: PokemonSession) -> bool:
    """Press A, twice if needed, and return whether a speech or a menu opened."""
    for _ in range(2):
        session.tap(Button.A)
        if session.wait_until(lambda seen: seen.scene in ("dialogue", "menu"), _answer_frames(session) + STEP_FRAMES):
            return True
    return False


def run_errand(session: PokemonSession, leg: Leg) -> str | None:
    """Perform a leg that takes more than walking. Return why it failed, or None."""
    session.budget.allow(ERRAND_BUDGET_FRAMES)
    await_controls(session)
    if leg.move.kind == "push":
        return _push(session, leg)
    if leg.move.kind in ("fly", "dig", "rope"):
        return _fly(session, leg) if leg.move.kind == "fly" else _escape(session, leg)
    if not face(session, leg.move.direction) or session.seen.scene != "overworld":
        return "the player would not turn"
    errands = {
        "cut": _cut, "surf": _cross, "waterfall": _cross, "whirlpool": _calm, "smash": _smash, "unlock": _unlock,
        "take": _take, "statue": _statue, "lift": _lift,
    }  # fmt: skip
    return errands[leg.move.kind](session, leg)


def _answer_frames(session: PokemonSession) -> int:
    """Return how long to wait for a press to show on screen."""
    return delay_frames(session) + STALL_FRAMES


def _opened(session: PokemonSession, spot: Place) -> bool:
    """Wait for the map, and return whether the tree or door on this square is now out of the way."""
    session.wait_until(lambda seen: seen.walkable and standing(seen), _answer_frames(session))
    swap = chart(session.facts, spot.map_id).gates[spot.square]
    return bool(session.map_tracker.scenery.opened.get((spot.map_id, swap)))


def _use_ahead(session: PokemonSession, move: str) -> str | None:
    """Use a field move on what the player faces, by the game's offer if it makes one. Return why not, or None."""
    if not session.facts.release.travel.offers_field_moves:
        return use_field_move(session, move).reason
    is_offered = press_a(session) and read_on(session).screen == ScreenName.YES_NO
    if is_offered:
        pick(session, 0)
    read_speech(session)
    return None if is_offered else f"the game did not offer {move.title()}"


def _cut(session: PokemonSession, leg: Leg) -> str | None:
    refusal = _use_ahead(session, "CUT")
    return None if _opened(session, leg.move.over) else refusal or "Cut did not clear it"


def _cross(session: PokemonSession, leg: Leg) -> str | None:
    return _use_ahead(session, leg.move.kind.upper())


def _calm(session: PokemonSession, leg: Leg) -> str | None:
    """Use Whirlpool, and record that the water is calm, which the walkable squares on screen do not tell."""
    if not (refusal := _use_ahead(session, "WHIRLPOOL")):
        there = chart(session.facts, leg.move.over.map_id)
        session.map_tracker.scenery.see_gate(there, there.gates[leg.move.over.square], True)
    return refusal


def _smash(session: PokemonSession, leg: Leg) -> str | None:
    if not (refusal := _use_ahead(session, "ROCK SMASH")):
        session.map_tracker.scenery.occupied[leg.move.over.square] = False
    return refusal


def _unlock(session: PokemonSession, leg: Leg) -> str | None:
    if press_a(session):
        read_speech(session)
    return None if _opened(session, leg.move.over) else "the door did not open"


def _take(session: PokemonSession, leg: Leg) -> str | None:
    if press_a(session):
        read_speech(session)
    session.wait(SPRITES_RETURN_FRAMES)
    is_there = leg.move.over.square in sprites(session.seen, leg.move.start)
    return "an item ball is in the way, and the bag has no room for it" if is_there else None


def _statue(session: PokemonSession, leg: Leg) -> str | None:
    if not press_a(session) or not read_on(session).menu:
        return "the switch did not answer"
    scenery = session.map_tracker.scenery
    scenery.puzzle = scenery.puzzle._replace(pressed=leg.after.pressed)  # any shutter in view corrects this
    pick(session, 0)
    read_speech(session)
    return None


def _lift(session: PokemonSession, leg: Leg) -> str | None:
    if not (leg.after.floor and press_a(session) and read_on(session).menu):
        close_menus(session)
        return "the lift offers no floors, and may need a key"
    pick(session, leg.after.floor.label)
    read_speech(session)
    session.map_tracker.scenery.puzzle = leg.after
    return None


def _fly(session: PokemonSession, leg: Leg) -> str | None:
    """Fly to the leg's town. Return why that failed, or None.

    If the town is not listed, record which towns are and report no failure, so that the journey plans again.
    """
    facts, travel = session.facts, session.facts.release.travel
    labels = {town: travel.town_labels.get(town, town.replace("_", " ")) for town in story_tables(facts).towns}
    try:
        result = use_field_move(session, "FLY", labels[facts.maps[leg.move.end.map_id].name])
    except NotOffered as error:
        listed = {
            town for town in labels if find_label(labels[town], error.offered, facts, abbreviated=True) is not None
        }
        shown = {facts.map_named[town].region for town in listed} or {None}
        for town in labels:
            if town in facts.map_named and facts.map_named[town].region in shown:
                session.story.note_visit(town, town in listed)
        if travel.fly_hub and facts.maps[leg.move.end.map_id].region not in shown:
            session.story.note_visit(travel.fly_hub, facts.map_named[travel.fly_hub].region in shown)
        return None
    return result.reason or (None if _landing(session, leg) == leg.move.end else "Fly led somewhere else")


def _escape(session: PokemonSession, leg: Leg) -> str | None:
    try:
        result = use_field_move(session, "DIG") if leg.move.kind == "dig" else use_item(session, ROPE)
    except NotOffered:
        return f"there is no {ROPE} in the bag"
    if not result.done or not (landing := _landing(session, leg)):
        return result.reason or "it led nowhere"
    if not session.facts.release.travel.escapes_to_entrance:
        session.story.came_down_at(landing)
    return None


def _landing(session: PokemonSession, leg: Leg) -> Place | None:
    """Wait until the player has landed after Fly, Dig or a rope, and return where. None if they have not left."""

    def landed() -> Place | None:
        spots = possible_spots(session.seen) if standing(session.seen) else []
        return None if not spots or leg.move.start in spots else leg.move.end if leg.move.end in spots else spots[0]

    session.wait_until(lambda _: landed(), LANDING_FRAMES)
    return landed()


def _push(session: PokemonSession, leg: Leg) -> str | None:
    """Push the boulder ahead, using Strength first if needed. Return why that failed, or None."""
    scenery, move = session.map_tracker.scenery, leg.move
    is_offered = session.facts.release.travel.offers_field_moves
    if is_offered and not face(session, move.direction):
        return "the player would not turn"
    if not scenery.strong:
        # Where the game offers Strength, it makes no offer while that is in use already. The push will tell.
        if (reason := _use_ahead(session, "STRENGTH")) and not is_offered:
            return reason
        scenery.strong = True
        await_controls(session)
    session.tap(Button(move.direction), PUSH_HOLD_FRAMES)
    session.wait(PUSH_FRAMES + delay_frames(session) - PUSH_HOLD_FRAMES)
    session.wait_until(
        lambda seen: session.screen.map_frames >= STEP_FRAMES or seen.scene == "battle", BATTLE_OPENING_FRAMES
    )
    if session.seen.scene != "overworld" or move.over.square in sprites(session.seen, move.start):
        scenery.strong = scenery.strong and session.seen.scene != "overworld"
        return "the boulder did not move"
    scenery.puzzle = leg.after
    return None
