"""Follows each battle, and adds advice to the reports made during one."""

from dataclasses import dataclass

from autopilot.follower import Follower
from pokemon.battle.advice import advise
from pokemon.battle.field import Field
from pokemon.battle.policy import BattlePolicy
from pokemon.battle.policy_file import PolicyFile
from pokemon.generation import match_in_any
from pokemon.language.messages import MessageKind
from pokemon.observation import Observation, Pokemon, ScreenName
from pokemon.observer import PokemonObserver

OFFER_SCREENS = (ScreenName.YES_NO, ScreenName.FORGET_MOVE)


@dataclass(eq=False)
class MoveOffer:
    """A pending question: whether the member `who` should forget a move in order to learn `move`."""

    who: str
    move: str
    reported: bool = False


class Adviser(Follower):
    """Follows each battle and adds advice to replies. It also keeps the policy, and which warnings were given."""

    def __init__(self, observer: PokemonObserver) -> None:
        self._observer = observer
        self._field: Field | None = None
        self.policy_file = PolicyFile(observer)
        self.blacked_out = False  # since the latest battle began
        self.against_trainer = False  # in the latest battle
        self.warned_about: Pokemon | None = None  # as it was when its faint was said to be likely, in this battle
        self.warned_of_mismatch = False  # in this battle
        self.warned_of_poison = False
        self.warned_of_wear = False  # since the party was last fit to travel
        self.warned_before: str | None = None  # the opponent whom the party was last said to be too worn for
        self.care_due = False  # the server has fought, and has not yet looked after the party
        self.offer: MoveOffer | None = None
        self.catches = 0

    @property
    def field(self) -> Field:
        """Return the object that tracks the Pokémon in the current battle. It is made afresh when the game changes."""
        facts = self._observer.facts
        if self._field is None or self._field.facts is not facts:
            self._field = facts.generation.battle.new_field(
                facts, may_be_mid_battle=self._observer.seen.scene != "overworld"
            )
        return self._field

    @property
    def policy(self) -> BattlePolicy:
        return self.policy_file.policy

    def on_look(self, seen: Observation) -> None:
        if seen.screen in (ScreenName.BATTLE_MENU, ScreenName.SAFARI_MENU):
            self.blacked_out, self.against_trainer = False, bool(seen.battle and seen.battle.kind == "trainer")
            self.offer = None
        elif seen.screen in (ScreenName.BAG, ScreenName.SWITCH_OFFER):
            self.offer = None
        if seen.scene == "overworld":
            self.warned_about = self.offer = None
            self.warned_of_mismatch = False
        if seen.scene == "overworld" and seen.player and seen.player.stride:
            self.blacked_out = False  # whoever walks on has been told, or has seen it
        if self._observer.known_facts:
            self.field.see(seen)

    def on_message(self, message: str) -> None:
        self.blacked_out |= match_in_any(MessageKind.BLACKED_OUT, message) is not None
        if not (facts := self._observer.known_facts):
            return
        self.field.hear(message)
        language = facts.release.language
        self.catches += language.says(MessageKind.CAUGHT, message)
        if wanted := language.match(MessageKind.WANTS_MOVE, message):
            if not self.offer or (self.offer.who, self.offer.move) != wanted:  # NO to giving up asks it all again
                self.offer = MoveOffer(*wanted)
        elif language.says(MessageKind.LEARNED, message):
            self.offer = None

    def remarks(self) -> dict[str, object]:
        """Return the `advice` key for a reply, if a battle is waiting for a decision."""
        advice = self._observer.known_facts and advise(self.field, self._observer.seen)
        return {"advice": advice} if advice else {}
