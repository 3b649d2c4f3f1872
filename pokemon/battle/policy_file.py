"""The battle policy, kept with the playthrough."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches

from pydantic import ValidationError

from autopilot.follower import Follower
from common.documents import explain
from common.errors import BadInput
from common.files import write_atomically
from pokemon.battle.policy import ALL_MEDICINE, BattlePolicy
from pokemon.facts import GameFacts
from pokemon.labels import plain
from pokemon.observer import PokemonObserver

FILE_NAME = "battle-policy.json"
_EVERY_MEDICINE = (ALL_MEDICINE, "any", "all")


class PolicyFile(Follower):
    def __init__(self, state: PokemonObserver) -> None:
        self._state = state
        self._policy: BattlePolicy | None = None

    @property
    def policy(self) -> BattlePolicy:
        if self._policy is None:
            path = self._state.folder / FILE_NAME
            try:
                self._policy = BattlePolicy.model_validate_json(path.read_bytes()) if path.exists() else BattlePolicy()
            except ValidationError as error:
                fault = explain(error, BattlePolicy)
                raise BadInput(f"{path} cannot be used ({fault}). Mend it, or move it away.") from None
        return self._policy

    def change(self, items: Iterable[str] | None, keep_moves: Iterable[str] | None, **changes: object) -> BattlePolicy:
        """What is None stays as it is. Names may be loosely spelt, in English or as on screen."""
        facts = self._state.facts
        if items is not None:
            changes["items"] = _keys(items, _usable_items(facts), "an item that a policy can use")
        if keep_moves is not None:
            moves = {name: move.key for name, move in facts.move_named.items()}
            changes["keep_moves"] = _keys(keep_moves, moves, "a move")
        given = {name: value for name, value in changes.items() if value is not None}
        policy = BattlePolicy.model_validate(self.policy.model_dump() | given)
        if policy != self.policy:
            write_atomically(self._state.folder / FILE_NAME, policy.model_dump_json(indent=1).encode())
            self._policy = policy
        return policy

    def on_playthrough(self) -> None:
        self._policy = None


def _usable_items(facts: GameFacts) -> dict[str, str]:
    keys = {*facts.generation.battle.MEDICINES, *facts.generation.battle.BOOSTERS}
    usable = {name: item.key for name, item in facts.item_named.items() if item.key in keys}
    return dict.fromkeys(_EVERY_MEDICINE, ALL_MEDICINE) | usable


def _keys(names: Iterable[str], key_by_name: Mapping[str, str], what: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(key_by_name[spelling_of(name, key_by_name, what)] for name in names))


def spelling_of(name: str, names: Iterable[str], what: str) -> str:
    spellings = {plain(one): one for one in names}
    if plain(name) not in spellings:
        nearest = [spellings[one] for one in get_close_matches(plain(name), spellings, n=4, cutoff=0)]
        raise BadInput(f"{name!r} is not {what}. The nearest are: {', '.join(nearest)}.")
    return spellings[plain(name)]
