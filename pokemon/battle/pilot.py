"""Plays a battle automatically, one decision at a time, within the agent's battle policy."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from autopilot.result import Stop
from common.errors import BadInput
from hal.buttons import Button
from pokemon.battle import steps
from pokemon.battle.field import FixedEncounter
from pokemon.battle.medicine import Kit, Treatment, at_hand
from pokemon.battle.party import is_usable
from pokemon.battle.policy import BattlePolicy
from pokemon.battle.strategy import LIKELY_FAINT, Strategy, Switch
from pokemon.battle.tactics import best_move
from pokemon.dialogue.confirmed_presses import changes
from pokemon.labels import find_label
from pokemon.language.messages import MessageKind
from pokemon.menus.choosing import pick
from pokemon.menus.cursor import current_menu, point_at
from pokemon.observation import Move, Pokemon, ScreenName
from pokemon.session import PokemonSession

MAX_ESCAPES = 10  # each failure adds 30 in 256 to the next try, so only a trainer's battle outlasts these
MAX_IDLE_DECISIONS = 80  # with no move used; seven turns in which both sleep take about 25
FULL_HP_SHARE = 0.9  # from here up, healing changes next to nothing
# Where a press can bear on how the battle ends
_TURN_SCREENS = (ScreenName.BATTLE_MENU, ScreenName.MOVES, ScreenName.MIMIC, ScreenName.USE_NEXT, ScreenName.PARTY)


class Pilot:
    """Makes a battle's decisions by the policy.

    Each follows from the screen, so a new pilot can take over at any point. With `flee` it runs from every wild
    Pokémon. Given a `training` policy it follows that instead of the agent's, and runs from one that nobody can beat.
    It plays no turn against a Pokémon that comes only once, unless `given_up` is its name.
    """

    def __init__(
        self, session: PokemonSession, *, flee: bool, given_up: str | None = None, training: BattlePolicy | None = None
    ) -> None:
        self.policy, self._given_up = training or session.adviser.policy, given_up
        self._rules = session.facts.generation.battle
        self._session, self._flee, self._is_training = session, flee, training is not None
        self._adviser = session.adviser
        self._field = self._adviser.field
        self._escapes = 0
        self._refused: set[str] = set()  # moves that this turn's list has shown to be disabled or spent
        self._useless: set[str] = set()  # items that the game has refused
        self._tried: set[tuple[str | None, int]] = set()  # the enemy, and a slot that has been sent against it
        self._looked_at: set[object] = set()
        self._backed_out = False
        self._idle_decisions: Counter[int] = Counter()  # by how many moves had been heard
        self._answers: dict[str | None, Callable[[], object]] = {
            ScreenName.BATTLE_MENU: self._command,
            ScreenName.SAFARI_MENU: self._safari_command,
            ScreenName.MOVES: self._move,
            ScreenName.MIMIC: lambda: pick(session, 0),
            ScreenName.SWITCH_OFFER: self._switch_offer,
            ScreenName.USE_NEXT: lambda: pick(session, steps.YES),
            ScreenName.PARTY: self._party,
            ScreenName.YES_NO: self._question,
            ScreenName.NAMING: lambda: changes(session, Button.START),
        }

    @property
    def has_tried_to_run(self) -> bool:
        return self._escapes > 0

    def decide(self) -> None:
        """Answer the menu or question that is on screen. Raise Stop if the answers lead nowhere."""
        seen = self._session.seen
        self._idle_decisions[self._field.moves_heard] += 1
        if self._idle_decisions[self._field.moves_heard] > MAX_IDLE_DECISIONS:
            reason = "The battle's menus go round with no turn played. See get_screenshot, and press buttons."
            raise Stop("no_effect", reason, cause="no_response")
        if seen.screen in _TURN_SCREENS and (encounter := self._field.fixed_encounter(seen)):
            self._guard(encounter)
        try:
            self._answers.get(self._session.seen.screen, lambda: changes(self._session, Button.B))()
        except BadInput:  # the menu closed by itself, as in the catching tutorial
            self._session.step()

    def _guard(self, encounter: FixedEncounter) -> None:
        """Raise Stop before a turn against a Pokémon that comes only once, unless the agent has given it up."""
        if not self._is_named(self._given_up):
            raise self._only_one_stop(encounter)

    def _is_named(self, name: str | None) -> bool:
        """Whether `name`, in English or as on screen, is exactly that of the enemy."""
        enemy = self._enemy_name
        return bool(name and enemy and find_label(name, [enemy], self._field.facts) is not None)

    def _only_one_stop(self, encounter: FixedEncounter, danger: str = "") -> Stop:
        """Make the Stop that leaves a battle with a once-only Pokémon to the agent.

        `danger` says why an attempt to catch it cannot go on.
        """
        name = self._enemy_name or "This Pokémon"
        endings = "it faints or you run" if encounter.survives_blackout else "it faints, you run or you lose"
        if encounter.roams:
            endings = "it faints. It flees in the first turn unless it is asleep or trapped, and keeps its wounds"
        rarity = "is shiny, as one in 8,192 is" if self._field.is_shiny else "comes only once"
        hunting = "" if danger else f'hunt(species="{name}", ball="any") or '
        return Stop(
            "interrupted",
            f"{name} {rarity}: it is gone for good if {endings}. {danger}"
            f"Catch it with {hunting}single turns of battle. "
            f'To give it up, call battle("auto", name="{name}") or battle("run"). '
            "Repeating this call stops here again.",
            cause="only_one",
        )

    def _strategy(self) -> Strategy:
        seen = self._session.seen
        bag = tuple(item for item in at_hand(seen) or () if item.name not in self._useless)
        return Strategy(self._field, replace(seen, bag=bag), self.policy)

    def _command(self) -> None:
        """Choose from the battle's main menu: read what is missing, run, switch, use an item or attack."""
        self._refused.clear()
        self._backed_out = False
        if not (self._flee and self._may_run()) and self._look():
            return
        strategy = self._strategy()
        if self._should_run(strategy):
            if not self._escape_is_sure(strategy) and not strategy.has_reserve:  # who could go on running
                self._warn(strategy)
            self._escapes += 1
            pick(self._session, steps.RUN)
        elif not self._try_alternative(strategy):
            self._warn(strategy)
            self._attack()

    def _attack(self) -> None:
        pick(self._session, steps.FIGHT)

    def _safari_command(self) -> None:
        pick(self._session, steps.RUN)

    def _look(self) -> bool:
        """Open the summary or the bag if a decision needs it and it has not been read.

        Return whether one was opened.
        """
        seen, panel = self._session.seen, self._field.our_panel
        if not panel:  # the catching tutorial, which plays itself
            return False
        if self._is_unread(panel):
            self._looked_at.add((panel.name, panel.max_hp))
            steps.read_fighter(self._session)
            return True
        if at_hand(seen) is None and self._needs_the_bag() and "bag" not in self._looked_at:
            self._looked_at.add("bag")
            steps.read_bag(self._session)
            return True
        return False

    def _is_unread(self, panel: Pokemon) -> bool:
        """Whether the summary of our Pokémon that is out still has to be read."""
        is_known = self._session.seen.party and panel.species and panel.stats and panel.moves
        return not is_known and (panel.name, panel.max_hp) not in self._looked_at

    def _needs_the_bag(self) -> bool:
        return bool(self.policy.items)

    @property
    def _enemy_name(self) -> str | None:
        return self._field.their_panel.name if self._field.their_panel else None

    def _alternative(self, strategy: Strategy) -> Treatment | Switch | None:
        """Return the item or switch that is better than attacking, if there is one."""
        return strategy.instead_of_attacking([slot for name, slot in self._tried if name == self._enemy_name])

    def _try_alternative(self, strategy: Strategy) -> bool:
        """Switch or use an item if that is better than attacking. Return whether it did."""
        choice = self._alternative(strategy)
        if isinstance(choice, Switch):
            self._tried.add((self._enemy_name, choice.slot))
            if steps.open_party(self._session).screen == ScreenName.PARTY:
                steps.send_out(self._session, choice.slot)
        elif choice:
            self._give(choice)
        return choice is not None

    def _give(self, treatment: Treatment) -> None:
        """Use an item. One that the game refuses is not tried again by this pilot."""
        self._useless.add(treatment.item)
        theirs, enemy = self._field.theirs, self._field.their_panel
        if steps.give(self._session, treatment):
            self._useless.remove(treatment.item)
            medicine = self._rules.MEDICINES.get(self._session.facts.item_named[treatment.item].key)
            if enemy and medicine and medicine.revives:
                theirs.hp_at_revival = enemy.hp_fraction

    def _may_run(self) -> bool:
        """Whether running is possible: the enemy is wild, need not be beaten for the story, and tries are left."""
        battle, panel = self._session.seen.battle, self._field.their_panel
        if (battle and battle.kind == "trainer") or self._escapes >= MAX_ESCAPES:
            return False
        if self._field.ours.is_trapped or self._field.bars_escape:
            return False
        species = panel and self._field.species_of(panel)
        return not species or (self._field.map, species.dex) != self._session.facts.release.story.guardian

    def _should_run(self, strategy: Strategy) -> bool:
        if not self._may_run():
            return False
        panel = self._field.their_panel
        if panel and not self._field.species_of(panel):
            return True  # an unidentified ghost, which cannot be attacked
        if self._field.fixed_encounter(self._session.seen):
            return self._flee  # the agent has named the enemy, so do as it asked
        if self._flee:
            duel = strategy.duel
            is_cornered = duel and not self._escape_is_sure(strategy) and duel.threat.chance_to_take(duel.hp)
            return not (duel and is_cornered and duel.is_winning and duel.faint_chance < LIKELY_FAINT / 4)
        if self._is_training and isinstance(self._alternative(strategy), Switch):
            return False  # whoever has been out shares the experience
        return strategy.is_harmless or (self._is_training and strategy.is_about_to_fall)

    @staticmethod
    def _escape_is_sure(strategy: Strategy) -> bool:
        """Whether running cannot fail, because our Pokémon is certainly the faster."""
        return strategy.duel is not None and strategy.duel.first == 1

    def _warn(self, strategy: Strategy) -> None:
        """Raise Stop if the last useful member is likely to faint: once in a battle, and again after it is healed."""
        panel, warned = self._field.our_panel, self._adviser.warned_about
        if not panel or not self.policy.warn:
            return
        is_news = not warned or (warned.max_hp == panel.max_hp and (panel.hp or 0) > (warned.hp or 0))
        if warned and is_news:
            self._adviser.warned_about = None
        if not is_news or not strategy.is_about_to_fall:
            return
        if (panel.hp or 0) >= FULL_HP_SHARE * (panel.max_hp or 0) > 0:
            self._warn_if_outmatched(panel, strategy)
            return
        self._adviser.warned_about = panel
        bag, facts = at_hand(self._session.seen), self._session.facts
        potions = Kit(facts, bag or (), BattlePolicy(items=tuple(self._rules.MEDICINES))).healing(panel, 0)
        options = [
            "heal it with battle(item)" if potions or bag is None else "",
            "allow items with set_battle_policy" if not self.policy.items and (potions or bag is None) else "",
            "use battle(switch)" if strategy.bench else "",
            "try battle(run)" if self._may_run() else "",
        ]
        raise Stop(
            "interrupted",
            f"{panel.name}, with {panel.hp} of {panel.max_hp} HP, is likely to faint"
            + (", and the others are too weak to win. " if strategy.bench else ", and nobody else is left. ")
            + ("Medicine would only put that off: the next blow undoes it. " if strategy.is_healing_futile else "")
            + f"You can {''.join(f'{option}, or ' for option in options if option)}repeat the call to fight on.",
            cause="low_hp",
        )

    def _warn_if_outmatched(self, panel: Pokemon, strategy: Strategy) -> None:
        """Raise Stop, once in a battle, to say that one hit may knock out a healthy member.

        It does so only if running is possible, or a blackout would follow.
        """
        if self._adviser.warned_of_mismatch or (strategy.bench and not self._may_run()):
            return
        self._adviser.warned_of_mismatch = True
        raise Stop(
            "interrupted",
            f"{panel.name} is healthy, but one blow of this enemy may fell it, and nobody else can win. "
            f"You can {'try battle(run), or ' if self._may_run() else ''}repeat the call to fight on.",
            cause="outmatched",
        )

    def _move(self) -> None:
        """Take one step in the move list. It shows PP only under the cursor, so a move may be pointed at first."""
        session = self._session
        session.settle(steps.MOVE_DETAILS_FRAMES)
        menu = current_menu(session)
        known = {move.name: move for move in self._field.our_moves}
        shown = session.seen.battle and session.seen.battle.player
        pointed = next((move for move in shown.moves if move.name == menu.selected), None) if shown else None
        if pointed and not is_usable(pointed):
            self._field.see_move(pointed)
            self._refused.add(pointed.name)
        moves = [known.get(name, Move(name)) for name in menu.options if name not in self._refused]
        if not any(map(is_usable, moves)):  # the game would not have opened the list, so what is remembered is stale
            moves = [Move(move.name) for move in moves]
        best = self._choose_move(moves)
        if not best:
            changes(session, Button.B)
        elif (index := menu.options.index(best.name)) != menu.cursor and best.pp is None:
            point_at(session, index)
        else:
            pick(session, index)

    def _choose_move(self, moves: list[Move]) -> Move | None:
        seen = self._session.seen
        return best_move(self._session.facts, moves, self._field.player(seen), self._field.enemy(seen))

    def _switch_offer(self) -> None:
        """Answer the offer of a free switch before a trainer's next Pokémon."""
        slot = self._strategy().free_switch()
        if pick(self._session, steps.NO if slot is None else steps.YES).screen == ScreenName.PARTY and slot is not None:
            steps.send_out(self._session, slot)

    def _party(self) -> None:
        """Leave the party list with B, or send out a replacement if the game requires one."""
        out = self._field.our_panel
        if self._backed_out or (out and out.hp == 0):
            self._backed_out = False
            steps.send_out(self._session, self._strategy().replacement() or 0)
        else:
            self._backed_out = True
            changes(self._session, Button.B)

    def _question(self) -> None:
        """Decline a nickname, or a new move whose offer was not heard. Raise Stop if a catch is at stake."""
        language, question = self._session.facts.release.language, self._session.seen.dialogue or ""
        if language.says(MessageKind.SWAP_CATCH, question):
            reason = "Only one catch can be kept. Choose YES to keep the new one, or NO to keep the one before."
            raise Stop("interrupted", reason, cause="question")
        pick(self._session, steps.YES if language.match(MessageKind.GIVE_UP_MOVE, question) else steps.NO)
