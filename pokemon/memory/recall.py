"""Remembers what the screen showed earlier: the party, bag, money and badges, and the kind of battle."""

from dataclasses import fields, replace
from typing import Literal

from hal.interface import FRAMES_PER_SECOND
from pokemon.facts import GameFacts
from pokemon.language.messages import MessageKind
from pokemon.memory.bag_watch import BagWatch, Spending
from pokemon.memory.holdings import Holdings
from pokemon.memory.implications import apply_message
from pokemon.memory.implied_moves import can_borrow_moves
from pokemon.memory.message_context import MessageContext
from pokemon.observation import SCREENS_BEFORE_PLAY, Ages, Battle, Item, Move, Observation, Pokemon, ScreenName
from pokemon.symbols import TEXT_BOX_TOP
from pokemon.transcript import Transcript
from vision.observation import UNREADABLE_SCENES, Player

STEADY_FRAMES = 3  # the game redraws a third of the screen each frame, so a newer picture may be part old
_BAG_OPENED_FROM: dict[ScreenName | None, ScreenName] = {
    ScreenName.START_MENU: ScreenName.BAG,
    ScreenName.BATTLE_MENU: ScreenName.BAG,
    ScreenName.SHOP: ScreenName.SHOP_SELL,
    ScreenName.ITEM_PC: ScreenName.PC_ITEMS,
}


class Recall:
    """Remembers the party, bag, money and badges from earlier screens, and fills them into each observation.

    An observation from RAM has them all already, so only its scene may be corrected.
    """

    def __init__(self, facts: GameFacts) -> None:
        self._facts = facts
        self._held = Holdings(self._facts)
        self._bag_watch = BagWatch(self._facts)
        self._transcript = Transcript()
        self._in_battle = self._sent_out = self._in_own_menus = False
        self._in_opening = False  # from the choice of a name until the map
        self._kind: Literal["wild", "trainer", "safari"] | None = None
        self._pointed_slot: int | None = None  # where the party list's cursor last stood
        self._fighting_slot: int | None = None
        self._enemy: Pokemon | None = None
        self._map: str | None = None
        self._square: tuple[int | None, int | None] | None = None
        self._nickname: str | None = None  # as typed so far
        self._message = ""
        self._bag_opened_as = ScreenName.BAG
        self._shown: object = None
        self._shown_since = 0
        self._taken_in = False
        self._last: tuple[Observation, int, Observation] | None = None

    def feed(self, observation: Observation, frame: int) -> Observation:
        """Learn from an observation, and return it with what is remembered filled in."""
        if _shown(observation) != self._shown:
            self._shown, self._shown_since, self._taken_in = _shown(observation), frame, False
        is_due = not self._taken_in and frame - self._shown_since >= STEADY_FRAMES
        if observation.bag is not None:
            return self._feed_whole(observation, is_due)
        self._held.now = frame
        self._hear(self._transcript.feed(observation, frame))
        seen = self._with_purpose(self._with_battle_scene(observation))
        if seen.scene == "title" or seen.screen in SCREENS_BEFORE_PLAY:
            self._held, self._bag_watch = self._at_the_start(seen), BagWatch(self._facts)
            return seen
        if seen.scene == "overworld":
            self._on_the_map(seen)
        elif seen.screen == ScreenName.NAMING:
            self._note_naming(seen)
        if seen.scene == "battle":
            self._note_kind(seen)
        if is_due and seen.scene not in UNREADABLE_SCENES:
            self._take_in(seen)
            self._taken_in, self._last = True, None
        second = int(frame / FRAMES_PER_SECOND)
        if not self._last or self._last[0] is not observation or self._last[1] != second:
            self._last = observation, second, self._filled(seen)
        return self._last[2]

    def take_spendings(self) -> list[Spending]:
        """Return the items that were used up or tossed since this was last called."""
        spendings = list(self._bag_watch.spendings)
        self._bag_watch.spendings.clear()
        return spendings

    def learn_bag(self, items: tuple[Item, ...]) -> None:
        """Record the whole bag, after the caller has scrolled through it. One picture shows only a part."""
        self._held.set_bag(items)
        self._last = None

    def min_hp(self, slot: int) -> int | None:
        """Return the lowest HP that a poisoned member can have after walking, or None for any other member."""
        return self._held.min_hp(slot)

    @property
    def has_unlisted_badge(self) -> bool:
        """Whether a badge was won while the other badges were not known."""
        return self._held.has_unlisted_badge

    @property
    def knows_badge_count(self) -> bool:
        return self._held.badge_count is not None

    def _feed_whole(self, observation: Observation, is_due: bool) -> Observation:
        """Handle an observation from RAM: nothing is filled in, but items that are used up are still recorded."""
        seen = self._with_purpose(self._with_battle_scene(observation))
        if is_due and seen.scene not in UNREADABLE_SCENES:
            self._taken_in = True
            self._sent_out |= bool(seen.battle and seen.battle.player)
            self._watch_bag(seen, Holdings(self._facts))
            if seen.battle and seen.battle.player and seen.battle.player.hp == 0:
                self._bag_watch.note_list_closed(Holdings(self._facts))
        return seen

    def _watch_bag(self, seen: Observation, held: Holdings) -> None:
        if self._sent_out or not self._in_battle:  # the catching tutorial shows somebody else's bag
            self._bag_watch.feed(seen, held)

    def _hear(self, messages: list[str]) -> None:
        """Update what is remembered by these messages."""
        language = self._facts.release.language
        if self._enemy and not self._sent_out and self._kind != "safari":
            # In the catching tutorial nobody of ours is out, and the catch is not the player's.
            messages = [message for message in messages if not language.says(MessageKind.CAUGHT, message)]
        for message in messages:
            slots = self._fighting_slot, self._pointed_slot
            at = MessageContext(self._held, self._facts, self._in_battle, *slots, self._map, self._message, self._enemy)
            apply_message(message, replace(at, in_own_menus=self._in_own_menus))
            if self._in_battle and language.says(MessageKind.FAINTED, message):
                self._bag_watch.note_list_closed(self._held)
            self._message, self._last = message, None

    def _at_the_start(self, seen: Observation) -> Holdings:
        """Return the party, bag, money and badges to assume before play begins.

        They are unknown, unless a new game is choosing names: then the player has only the starting money.
        """
        held, money = Holdings(self._facts, now=self._held.now), self._facts.release.story.start_money
        held.badge_count = seen.card.badge_count if seen.card else None
        if seen.screen == ScreenName.NAME_CHOICE and money is not None:
            held.badge_count = 0
            held.set_party(())
            held.set_bag(())
            held.set_money(money)
            held.set_badges(())
        return held

    def _on_the_map(self, seen: Observation) -> None:
        """Take in an overworld observation: count steps for poison, and add any newcomer to the party."""
        held, player = self._held, seen.player or Player()
        square, before = (player.x, player.y), held.party
        if self._square and (player.stride or square != self._square):
            held.walk(_steps_between(self._square, square))
        held.admit_newcomer(self._nickname)
        self._map, self._square, self._nickname = seen.map or self._map, square, None
        held.grown_slot = held.unannounced_slot = None
        if held.money_at_offer is not None and held.money_at_offer == held.money:
            held.money = self._last = None  # the Magikarp salesman takes his price as the box closes
        held.money_at_offer = None
        if held.party is not before:
            self._last = None

    def _note_naming(self, seen: Observation) -> None:
        """Remember the nickname being typed. If it is not a newcomer's, the party becomes unknown."""
        if self._facts.release.language.says(MessageKind.OTHER_NAME, " ".join(seen.text)):
            return
        if not self._held.newcomer and self._held.party:
            self._held.doubt_party()  # the Name Rater's keyboard
        self._nickname = seen.typed

    def _with_purpose(self, seen: Observation) -> Observation:
        """Rename a bag with pockets that is open for selling or storing, since it looks the same as ever."""
        if seen.menu and seen.screen in _BAG_OPENED_FROM:
            self._bag_opened_as = _BAG_OPENED_FROM[seen.screen]
        is_renamed = seen.screen == ScreenName.BAG != self._bag_opened_as and self._facts.release.menus.has_pockets
        return replace(seen, screen=self._bag_opened_as) if is_renamed else seen

    def _with_battle_scene(self, seen: Observation) -> Observation:
        """Track whether a battle is on, and return the observation with its scene corrected.

        The party list and other screens with no battle panel count as `battle` until the map is back.
        """
        if seen.screen == ScreenName.NAME_CHOICE or seen.scene in ("overworld", "title"):
            self._in_opening = seen.screen == ScreenName.NAME_CHOICE
        if seen.scene == "battle" and self._in_opening:  # the rival's picture slides through an enemy's place
            return replace(seen, scene="dialogue", battle=None)
        if seen.scene == "battle" and self._in_own_menus and not (self._in_battle or seen.battle):
            return replace(seen, scene="dialogue")  # what is left of the map while the party list is drawn
        if seen.scene == "overworld" or self._in_battle:
            self._in_own_menus = False
        elif seen.screen in (ScreenName.START_MENU, ScreenName.BAG, ScreenName.ITEM_ACTION):
            self._in_own_menus = True
        if seen.scene == "battle":
            self._in_battle = True
        elif (
            seen.scene in ("overworld", "title")
            or seen.screen in ("start_menu", *SCREENS_BEFORE_PLAY)
            or is_speech_over_map(seen)
        ):
            if self._in_battle and seen.map and seen.map == self._facts.release.story.heals_after_battle:
                self._held.heal_party()
            self._held.award_badge(self._facts.badges)
            self._held.return_borrowed_moves()
            self._enemy = None
            self._in_battle, self._sent_out, self._kind, self._fighting_slot = False, False, None, None
        elif self._in_battle and seen.scene in ("menu", "dialogue"):
            return replace(seen, scene="battle")
        return seen

    def _take_in(self, seen: Observation) -> None:
        """Remember what a screen shows, once it has stood still."""
        held = self._held
        if seen.money is not None:
            held.set_money(seen.money)
            if seen.menu:  # a shop's menu comes back after the sale, with the true sum
                held.money_at_offer = seen.money if seen.screen == ScreenName.YES_NO else None
        if seen.quantity and seen.quantity.digits:
            held.money = None  # some may be left with Mom, or taken back
        if seen.badges is not None:
            held.see_badges(seen.badges)
        if seen.card and seen.card.badge_count is not None:
            held.badge_count = seen.card.badge_count
        # Without its cursor the list may be half drawn.
        if seen.party and (seen.menu or len(seen.party) == len(held.party or ())):
            held.admit_newcomer(self._nickname)
            held.set_party(_merged_party(held.party or held.former_party, seen.party, in_doubt=not held.party))
        if seen.screen == "party" and seen.menu:
            self._pointed_slot = seen.menu.cursor
        self._watch_bag(seen, held)
        if seen.screen in ("summary", "summary_moves"):
            self._take_in_summary(seen.pokemon[0])
        if seen.screen == "level_up":
            self._hear(self._transcript.flush())  # the box comes while the text still says whose stats these are
            # If that text is too new to have been heard, grown_slot is still the member who grew before.
            if self._message.replace(" ", "").endswith((seen.dialogue or "").replace(" ", "")):
                held.update_member(held.grown_slot, stats=seen.pokemon[0].stats)
        if seen.screen == "pc_pokemon":
            held.doubt_party()  # members come and go here
        if seen.screen == "box_action" and self._facts.release.menus.named_boxes:
            held.doubt_health()
        if seen.battle and (enemy := seen.battle.enemy) and enemy.name:
            is_the_same = self._enemy and self._enemy.name == enemy.name
            self._enemy = self._enemy if is_the_same and not enemy.level else enemy  # a status hides the level
        if seen.battle and seen.battle.player:
            self._take_in_panel(seen.battle.player)

    def _take_in_summary(self, page: Pokemon) -> None:
        """Remember a summary page's species, stats or moves for the member that was chosen."""
        party, slot = self._held.party, self._pointed_slot
        if not party or slot is None or slot >= len(party):
            return
        member = party[slot]
        is_named = page.name == member.name and page.level
        if is_named:
            self._held.update_member(slot, species=page.species or member.species, stats=page.stats or member.stats)
        if page.moves and page.species and (is_named or (not page.name and member.species in (None, page.species))):
            self._held.update_member(slot, species=page.species, moves=page.moves, held_item=page.held_item)

    def _note_kind(self, seen: Observation) -> None:
        """Work out whether the battle is wild, a trainer's or in the Safari Zone."""
        battle = seen.battle or Battle()
        if battle.kind == "safari" or (battle.kind and not self._kind and seen.dialogue):
            self._kind = battle.kind
        elif self._map in self._facts.release.story.duel_maps:
            self._kind = "trainer"
        elif not self._kind and self._square and (battle.enemy and battle.enemy.hp_fraction is not None):
            self._kind = "wild"  # it was seen from its start, and a trainer's row of balls would have come first

    def _take_in_panel(self, panel: Pokemon) -> None:
        """Update the member that is out from our panel in a battle."""
        self._sent_out = True
        if self._held.battle_moves is not None:
            self._held.battle_moves = _merged_moves(self._held.battle_moves, panel.moves, self._facts)
        if panel.hp is None or not self._held.party:
            return
        was_out, self._fighting_slot = self._fighting_slot, self._slot_of(panel, self._held.party)
        if was_out not in (None, self._fighting_slot):
            self._held.return_borrowed_moves()
        if self._fighting_slot is not None:
            member = self._held.party[self._fighting_slot]
            borrowed = self._held.battle_moves is not None or can_borrow_moves(member.moves, self._facts)
            has_grown = None not in (member.max_hp, panel.max_hp) and panel.max_hp != member.max_hp
            if has_grown:
                self._held.unannounced_slot = self._fighting_slot
            self._held.confirm_party()
            self._held.update_member(
                self._fighting_slot,
                level=panel.level or member.level,
                stats=None if has_grown else member.stats,
                hp=panel.hp,
                max_hp=panel.max_hp,
                status=panel.status if panel.hp else "FNT",
                moves=member.moves if borrowed else _merged_moves(member.moves, panel.moves, self._facts),
            )

    def _slot_of(self, panel: Pokemon, party: tuple[Pokemon, ...]) -> int | None:
        """Return the slot that our panel shows. Of namesakes, prefer the one just chosen, then the one already out."""
        named = [slot for slot, member in enumerate(party) if member.name == panel.name]
        alike = [slot for slot in named if party[slot].max_hp == panel.max_hp] or named
        if self._fighting_slot is None:
            return next((slot for slot in alike if party[slot].hp), alike[0] if alike else None)
        if self._pointed_slot in alike and party[self._pointed_slot].hp == panel.hp != party[self._fighting_slot].hp:
            return self._pointed_slot
        return self._fighting_slot if self._fighting_slot in alike else next(iter(alike), None)

    def _filled(self, seen: Observation) -> Observation:
        """Return the observation with the remembered party, bag, money and badges, and their ages."""
        held = self._held
        party = None if held.newcomer else held.party
        if party and seen.party and len(party) == len(seen.party):
            party = tuple(replace(member, able=shown.able) for member, shown in zip(party, seen.party, strict=True))
        ages = Ages(**{field.name: held.age_s(field.name) for field in fields(Ages)})
        ages = replace(ages, party=None) if party is None else ages
        return replace(
            seen,
            battle=self._filled_battle(seen.battle or Battle()) if seen.scene == "battle" else None,
            party=party,
            bag=held.bag,
            money=held.money if seen.money is None else seen.money,
            badges=held.badges,
            unnamed_badges=held.unnamed_badges,
            age_s=None if ages == Ages() else ages,
        )

    def _filled_battle(self, battle: Battle) -> Battle:
        """Return the battle with its kind, and with our Pokémon's remembered species, moves and stats."""
        panel, party, slot = battle.player, self._held.party, self._fighting_slot
        if panel and party and slot is not None and slot < len(party) and party[slot].name == panel.name:
            member = party[slot]
            borrowed = self._held.battle_moves
            known = _merged_moves(member.moves if borrowed is None else borrowed, panel.moves, self._facts)
            disabled = {move.name for move in panel.moves if move.disabled}
            moves = tuple(replace(move, disabled=move.name in disabled) for move in known)
            level = panel.level or member.level
            panel = replace(panel, species=member.species, level=level, moves=moves, stats=member.stats)
        return Battle(battle.enemy, panel, self._kind or battle.kind)


def _shown(seen: Observation) -> object:
    """Return the parts of an observation that must stop changing before it is trusted. The text box is not one."""
    return seen.scene, seen.menu, seen.pokemon, seen.badges, bool(seen.dialogue), seen.text[:TEXT_BOX_TOP]


def is_speech_over_map(seen: Observation) -> bool:
    """Whether a text box is showing over the map. A leader speaks so straight after the battle."""
    return seen.scene == "dialogue" and seen.screen is None and (seen.map_id is not None or bool(seen.places))


def _steps_between(before: tuple[int | None, int | None], now: tuple[int | None, int | None]) -> int:
    """Return the steps walked between two squares. A jump of more than two is one step onto another map."""
    apart = sum(abs(a - b) for a, b in zip(before, now, strict=True) if a is not None and b is not None)
    return apart if apart <= 2 else 1


def _merged_party(known: tuple[Pokemon, ...], shown: tuple[Pokemon, ...], *, in_doubt: bool) -> tuple[Pokemon, ...]:
    """Return the party list as shown, with each member's remembered details, even after a reordering.

    With `in_doubt`, members may have come and gone, so a name alone is not enough to match one.
    """
    unclaimed = list(known)
    merged: list[Pokemon] = []
    for listed in shown:
        # When a Rare Candy revives it, the game leaves the old word on the list.
        member = replace(listed, status=None) if listed.hp and listed.status == "FNT" else listed
        named = [old for old in unclaimed if old.name == member.name]
        if not named and len(merged) < len(known) and known[len(merged)].name is None:  # it came by a trade
            named = [known[len(merged)]]
        old = max(named, key=lambda old: _likeness(old, member), default=None)
        if not old or (in_doubt and not all(_likeness(old, member)[:2])):
            merged.append(replace(member, able=None))
            continue
        unclaimed.remove(old)
        stats = old.stats if old.level == member.level else None
        kept = replace(old, name=member.name, level=member.level, stats=stats)
        if member.hp is not None:
            kept = replace(kept, hp=member.hp, max_hp=member.max_hp, status=member.status)
        merged.append(kept)
    return tuple(merged)


def _likeness(old: Pokemon, shown: Pokemon) -> tuple[bool, bool, bool]:
    """Return whether two members agree in level, in maximum HP and in HP."""
    same_size = None in (old.max_hp, shown.max_hp) or old.max_hp == shown.max_hp
    return old.level == shown.level, same_size, old.hp == shown.hp


def _merged_moves(known: tuple[Move, ...], shown: tuple[Move, ...], facts: GameFacts) -> tuple[Move, ...]:
    """Return the moves that a battle's list shows, with remembered PP. The list gives the PP of only one."""
    earlier = {move.name: move for move in known}
    typed = (replace(move, type=facts.move_named[move.name].type) for move in shown if move.name in facts.move_named)
    merged = (move if move.pp is not None else earlier.get(move.name, move) for move in typed)
    return tuple(replace(move, disabled=False) for move in merged) or known
