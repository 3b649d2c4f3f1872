"""Names the people and things on each map, and finds them by name. Names are English in every release."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from pokemon.facts import GameFacts, GameMap, ItemFacts, MapObject, Square
from pokemon.story.rules import story_tables
from pokemon.story.spelling import Words, corrected, words_of
from pokemon.world.view import is_within
from vision.observation import Direction

ITEM_BALL, SIGN, BINS, QUIZ, PC = "item ball", "sign", "bins", "quiz machine", "PC"
SCENE_REACH_SQUARES = 7  # from the square that starts a cut scene to its actor. No trainer sees as far


@dataclass(frozen=True)
class Figure:
    """A person or a thing on a map that can be talked to."""

    name: str
    map_id: int
    square: Square  # where it starts
    other_names: tuple[str, ...] = ()
    sprite: MapObject | None = None
    facing: Direction | None = None  # if it answers from one side only
    holds: tuple[str, ...] = ()  # names for what it holds, bears or gives, which only a walkthrough knows
    is_decoy: bool = False  # it looks like an item ball and is a Pokémon, which attacks once and is then gone

    @property
    def is_item_ball(self) -> bool:
        return self.name == ITEM_BALL


@lru_cache(maxsize=1024)
def figures(facts: GameFacts, map_id: int) -> tuple[Figure, ...]:
    """Return every person and thing on a map that can be talked to."""
    game_map = facts.maps[map_id]
    named = story_tables(facts).named.get(game_map.name, {})
    found = [_sprite(facts, game_map, each, named.get((each.x, each.y))) for each in game_map.objects]
    for square in game_map.signs:
        name, *others = named.get(square, "lift panel" if game_map.floors else SIGN).split("/")
        found.append(Figure(name, map_id, square, tuple(others)))
    with_gifts = (replace(each, holds=each.holds + _gift_names(facts, each)) for each in found)
    return (*with_gifts, *_furniture(facts, game_map))


def squares_of(facts: GameFacts, map_id: int, name: str) -> list[Square]:
    """Return the squares of the figures of this name on a map. Bins and quiz machines come in the game's order."""
    return [each.square for each in figures(facts, map_id) if each.name == name]


def proper_names(facts: GameFacts, map_id: int) -> list[str]:
    """Return the names of the people on a map who have one, such as Bill."""
    people = (each for each in figures(facts, map_id) if each.sprite and each.sprite.kind in ("person", "trainer"))
    return [each.name for each in people if each.name[0].isupper() and each.name not in ("Pokémon", "Rocket")]


def called(wanted: str, among: Sequence[Figure], *, by_contents: bool, mistyped: bool = False) -> list[Figure]:
    """Return the figures with exactly this name or, if there are none, with a name that has all its words.

    `by_contents` also matches what a figure holds or gives. `mistyped` corrects the spelling first.
    """

    def names(figure: Figure) -> list[Words]:
        return [words_of(name) for name in (figure.name, *figure.other_names, *(figure.holds if by_contents else ()))]

    typed = words_of(wanted)
    if mistyped:
        typed = corrected(typed, {word for figure in among for name in names(figure) for word in name})
    if not typed:
        return []
    exact = [figure for figure in among if typed in names(figure)]
    return exact or [figure for figure in among if any(typed < name for name in names(figure))]


def may_start_scene(facts: GameFacts, map_id: int, square: Square) -> bool:
    """Return whether a step onto this square may start a cut scene, which can look like the bare map at first."""
    game_map, tables = facts.maps[map_id], story_tables(facts)
    if game_map.name in tables.scene_maps or square in game_map.triggers:
        return True
    if any(square in checkpoint.squares for checkpoint in game_map.checkpoints):
        return True
    nearby = (each for each in figures(facts, map_id) if is_within(each.square, square, SCENE_REACH_SQUARES))
    return any(each.name in tables.scene_actors or (each.sprite and each.sprite.kind == "trainer") for each in nearby)


def _sprite(facts: GameFacts, game_map: GameMap, sprite: MapObject, given: str | None) -> Figure:
    """Make the figure for a sprite. `given` is its name from the story tables, if it has one."""
    look = story_tables(facts).looks.get(sprite.sprite, "person").split("/")
    if look[0] == "ball":
        # A Pokémon that is disguised as an item ball is named as one too.
        look = ["ball"] if given else [ITEM_BALL, "item", *look]
    elif sprite.kind == "trainer" and not given:
        look = ["trainer", *look] if look[0].islower() and look[0] != "rival" else [*look, "trainer"]
    name, *others = [*given.split("/"), *look[: sprite.kind == "ball"]] if given else look
    holds = item_names(facts, item) if (item := facts.items.get(sprite.item or sprite.fruit or 0)) else ()
    is_decoy = name == ITEM_BALL and not holds and game_map.name in story_tables(facts).decoy_maps
    return Figure(name, game_map.id, (sprite.x, sprite.y), tuple(others), sprite, holds=holds, is_decoy=is_decoy)


def item_names(facts: GameFacts, item: ItemFacts) -> tuple[str, ...]:
    """Return what an item may be called, in the game's language and in English. A TM or HM also goes by its move."""
    move = facts.moves.get(item.teaches or 0)
    by_move = (move.name, move.key, f"{item.name} {move.name}", f"{item.key} {move.key}") if move else ()
    return tuple(dict.fromkeys((item.name, item.key, *by_move)))


def _gift_names(facts: GameFacts, giver: Figure) -> tuple[str, ...]:
    """Return the names of what this figure gives, trades or offers as a prize."""
    names: list[str] = []
    for gift in story_tables(facts).gifts:
        if gift.square == giver.square and gift.map == facts.maps[giver.map_id].name:
            item = facts.item_named.get(gift.what)
            species = (each.name for each in facts.species.values() if each.key == gift.what)
            names += item_names(facts, item) if item else (gift.what, *species)
    return tuple(names)


def _furniture(facts: GameFacts, game_map: GameMap) -> Iterator[Figure]:
    center_pc = story_tables(facts).center_pc if "POKECENTER" in game_map.name and game_map.nurse else None
    if pc := facts.release.story.other_pcs.get(game_map.name, center_pc):
        yield Figure(PC, game_map.id, pc, ("computer",), facing="up")
    statues = dict.fromkeys(game_map.statues, "statue/switch")
    for square, names in {**story_tables(facts).furniture.get(game_map.name, {}), **statues}.items():
        name, *others = names.split("/")
        yield Figure(name, game_map.id, square, tuple(others), facing=None if name == BINS else "up")
