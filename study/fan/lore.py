"""Looks up game knowledge for the random test player: evolutions, the moves a Pokémon can learn, and where it lives."""

from collections import Counter
from dataclasses import dataclass
from typing import Self

from pokemon.battle.movesets import is_hm_move, least_useful
from pokemon.facts import GameFacts, MoveFacts, Species
from pokemon.observation import MOVE_SLOTS, Pokemon
from study.route import State

STONES = {
    "MOON STONE": ("NIDORINO", "NIDORINA", "CLEFAIRY", "JIGGLYPUFF"),
    "FIRE STONE": ("EEVEE", "GROWLITHE", "VULPIX"),
    "WATER STONE": ("EEVEE", "POLIWHIRL", "SHELLDER", "STARYU"),
    "THUNDERSTONE": ("EEVEE", "PIKACHU"),
    "LEAF STONE": ("GLOOM", "WEEPINBELL", "EXEGGCUTE"),
}
ROD_CATCHES = {"OLD ROD": ("MAGIKARP",), "GOOD ROD": ("POLIWAG", "GOLDEEN")}  # in any water of Generation I
MIN_SHARE = 20  # of 256 encounters: anything rarer takes too long to meet
NOT_WORTH_A_BALL = ("ABRA", "DITTO", "METAPOD", "KAKUNA", "HOPPIP", "UNOWN")  # they flee, or have no attack


@dataclass(frozen=True, slots=True)
class Member:
    """A Pokémon in the party, built from the server's reply, with the facts about its species and moves."""

    place: int
    name: str
    species: Species
    level: int
    moves: tuple[MoveFacts, ...]
    has_fainted: bool
    is_unhurt: bool

    @classmethod
    def told(cls, facts: GameFacts, place: int, told: State) -> Self:
        return cls(
            place,
            told.get("name", told["species"]),
            facts.species_named[told["species"]],
            told["level"],
            tuple(facts.move_named[move["name"]] for move in told["moves"]),
            has_fainted=told.get("status") == "FNT",
            is_unhurt="hp" in told and told["hp"] == told.get("max_hp"),
        )

    def can_learn(self, move: MoveFacts) -> bool:
        return move.id in self.species.machine_moves and move not in self.moves


def family(facts: GameFacts, species: Species) -> int:
    """Return the id of the first species in this one's line of evolution, which may be itself."""
    parent = next((each for each in facts.species.values() if species.id in each.evolves_to), None)
    return family(facts, parent) if parent else species.id


def family_of(facts: GameFacts, member: Pokemon) -> int:
    """Return the family of a party member, or 0 for an egg."""
    return family(facts, facts.species_named[member.species]) if member.species else 0


def species_by_key(facts: GameFacts, key: str) -> Species:
    return next(each for each in facts.species.values() if key in (each.key, each.name))


def machine_move(facts: GameFacts, item: str) -> MoveFacts | None:
    return facts.moves.get(facts.item_named[item].teaches or 0)


def hm_count(facts: GameFacts, member: Member) -> int:
    return sum(is_hm_move(facts, move) for move in member.moves)


def move_to_forget(facts: GameFacts, member: Member, new: MoveFacts, *, must_learn: bool) -> MoveFacts | None:
    """Return the move that a Pokémon should forget in order to learn `new`.

    That is None if it has a free slot, and `new` itself if that is the least useful of the five.
    """
    if len(member.moves) < MOVE_SLOTS:
        return None
    return least_useful(facts, member.species, [*member.moves, new], keep=[new.key] if must_learn else [])


def stones_for(facts: GameFacts, member: Member) -> list[str]:
    if facts.game == "yellow" and member.species.key == "PIKACHU":  # it refuses
        return []
    return [stone for stone, species in STONES.items() if member.species.key in species]


def residents(facts: GameFacts, map_name: str, where: str, time: str = "day") -> dict[Species, int]:
    """Return each wild species of a map, with its share of 256 encounters. `where` is as `hunt` takes it."""
    shares: Counter[Species] = Counter()
    for encounter in facts.wild.get(facts.map_named[map_name].id, ()):
        if encounter.where == where.lower().replace(" ", "_") and encounter.time in (None, time):
            shares[facts.species[encounter.species]] += encounter.share
    if not shares and where in ROD_CATCHES:
        return {species_by_key(facts, key): 256 // len(ROD_CATCHES[where]) for key in ROD_CATCHES[where]}
    return shares
