"""Stores the battle policy in the playthrough's folder."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches

from pydantic import ValidationError

from autopilot.follower import Follower
from common.documents import explain, parse_stored
from common.errors import BadInput
from common.files import write_atomically
from pokemon.battle.medicine import BOOSTERS
from pokemon.battle.policy import ALL_MEDICINE, BattlePolicy
from pokemon.facts import GameFacts
from pokemon.labels import plain
from pokemon.observer import PokemonObserver

FILE_NAME = "battle-policy.json"
_EVERY_MEDICINE = (ALL_MEDICINE, "any", "all")


class PolicyFile(Follower):
    """Loads the playthrough's battle policy on first use, and saves each change."""

    def __init__(self, observer: PokemonObserver) -> None:
        self._observer = observer
        self._policy: BattlePolicy | None = None

    @property
    def policy(self) -> BattlePolicy:
        if self._policy is None:
            path = self._observer.folder / FILE_NAME
            stored = path.read_bytes() if path.exists() else b"{}"
            try:
                self._policy = parse_stored(BattlePolicy, stored, BattlePolicy().version, path)
            except ValidationError as error:
                fault = explain(error, BattlePolicy)
                raise BadInput(f"{path} cannot be used ({fault}). Mend it, or move it away.") from None
        return self._policy

    def change(self, items: Iterable[str] | None, keep_moves: Iterable[str] | None, **changes: object) -> BattlePolicy:
        """Update and save the policy, and return it. An argument of None leaves that setting alone.

        Names may be loosely spelt, in English or as on screen.
        """
        facts = self._observer.facts
        if items is not None:
            changes["items"] = _keys(items, _usable_items(facts), "an item that a policy can use")
        if keep_moves is not None:
            moves = {name: move.key for name, move in facts.move_named.items()}
            changes["keep_moves"] = _keys(keep_moves, moves, "a move")
        given = {name: value for name, value in changes.items() if value is not None}
        policy = BattlePolicy.model_validate(self.policy.model_dump() | given)
        if policy != self.policy:
            write_atomically(self._observer.folder / FILE_NAME, policy.model_dump_json(indent=1).encode())
            self._policy = policy
        return policy

    def on_playthrough(self) -> None:
        self._policy = None


def _usable_items(facts: GameFacts) -> dict[str, str]:
    """Map each name that a policy's `items` accepts to the English name that is stored."""
    keys = {*facts.generation.battle.MEDICINES, *BOOSTERS}
    usable = {name: item.key for name, item in facts.item_named.items() if item.key in keys}
    return dict.fromkeys(_EVERY_MEDICINE, ALL_MEDICINE) | usable


def _keys(names: Iterable[str], key_by_name: Mapping[str, str], what: str) -> tuple[str, ...]:
    """Turn loosely spelt names into English names, without repeats."""
    return tuple(dict.fromkeys(key_by_name[resolve_name(name, key_by_name, what)] for name in names))


def resolve_name(name: str, names: Iterable[str], what: str) -> str:
    """Return the one of `names` that a loosely spelt name means, or raise BadInput with the nearest."""
    spellings = {plain(one): one for one in names}
    if plain(name) not in spellings:
        nearest = [spellings[one] for one in get_close_matches(plain(name), spellings, n=4, cutoff=0)]
        raise BadInput(f"{name!r} is not {what}. The nearest are: {', '.join(nearest)}.")
    return spellings[plain(name)]
