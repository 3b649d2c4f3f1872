"""Sorts the game's messages into what people say and what only narrates, and notes the events among them."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from autopilot.brief import Message, News
from autopilot.follower import Follower
from pokemon.facts import GameFacts
from pokemon.language.messages import MessageKind
from pokemon.memory.bag_watch import Spending
from pokemon.memory.recall import is_speech_over_map
from pokemon.observation import SCREENS_BEFORE_PLAY, Observation, ScreenName
from pokemon.observer import PokemonObserver
from pokemon.progress import events
from pokemon.progress.battle_log import BattleLog
from pokemon.progress.events import Circumstances, Event

MAX_MESSAGES = 1000
CALLER_ROW = 1
OWN_MENUS = (ScreenName.START_MENU, ScreenName.PC, ScreenName.ITEM_PC, ScreenName.POKEMON_PC)
FIGHTING = (ScreenName.MOVES, ScreenName.SAFARI_MENU)


class Listener(Follower):
    """Collects the messages and events for the next reply, and marks which messages are only narration."""

    def __init__(self, observer: PokemonObserver) -> None:
        self._observer = observer
        self._now = Circumstances()
        self._beside_menu = False  # the message on screen has shown with one
        self._trainer_speaks = False
        self._on_the_phone = False
        self.speeches = 0  # how many messages have come outside battles and phone calls
        self._badges: tuple[str, ...] | None = None
        self._noted_once: set[Event] = set()
        self._messages: deque[Message] = deque(maxlen=MAX_MESSAGES)
        self._events: deque[Event] = deque(maxlen=MAX_MESSAGES)
        self._spent: dict[tuple[str, bool], int] = {}  # since the last news, by item and whether it was tossed
        self._log = BattleLog()
        self._is_summarising = False

    def take_news(self) -> News:
        """Return the messages and events since this was last called."""
        news = News(tuple(self._messages), tuple(event.words for event in self._events))
        self._messages.clear()
        self._events.clear()
        self._spent.clear()
        return news

    @contextmanager
    def summarising(self) -> Iterator[None]:
        """Keep the enemy's knockouts and items out of the events, while the server plays a battle through."""
        self._is_summarising = True
        try:
            yield
        finally:
            self._is_summarising = False

    def summarise_battle(self, *, is_in_danger: bool = False) -> None:
        """Add the latest battle's turning points to the events, if it went badly."""
        with self._observer.lock:
            if summary := self._log.take_summary(is_in_danger=is_in_danger):
                self._note(Event(f"hard battle: {summary}"))

    def on_look(self, seen: Observation) -> None:
        """Track whether a battle or a menu is on, and note badges and items used.

        A message arrives before the look that ends it, so it is judged by the screens that showed it.
        """
        now = self._now
        self._see_badges(seen)
        for spending in self._observer.recall.take_spendings() if self._observer.recall else ():
            self._note_spending(spending)
        if seen.scene in ("overworld", "title") or (now.in_battle and is_speech_over_map(seen)):
            if now.in_battle or now.in_menus:
                self._now = Circumstances(speakers=now.speakers)
            self._trainer_speaks = self._beside_menu = self._on_the_phone = False
            return
        if seen.scene == "battle" and not now.in_battle:
            now.in_battle, self._log = True, BattleLog()
        if seen.scene == "dialogue" and not self._on_the_phone:
            self._see_caller(seen)
        now.in_menus |= seen.screen in OWN_MENUS
        self._beside_menu |= bool(seen.dialogue and (seen.menu or seen.quantity))
        if seen.battle:
            now.fighting |= bool(seen.battle.player) or seen.screen in FIGHTING
            now.fighter = seen.battle.player if seen.battle.player and seen.battle.player.name else now.fighter
            now.enemy = (seen.battle.enemy and seen.battle.enemy.name) or now.enemy
            if now.fighter:
                self._log.see(now.fighter)
            if seen.screen == ScreenName.BATTLE_MENU:
                self._log.end_turn()

    def _see_caller(self, seen: Observation) -> None:
        """Add an event if the box at the top of the screen names somebody who has rung up."""
        facts = self._observer.known_facts
        row = seen.text[CALLER_ROW] if seen.text else ""
        if facts and (caller := facts.release.language.match(MessageKind.CALLER, row)):
            self._on_the_phone = True
            self._note(Event(f"phone call from {caller.who}"))

    def _note_spending(self, spending: Spending) -> None:
        """Add an event for items used or tossed. Several of a kind in one call make one event."""
        key = spending.name, spending.tossed
        self._spent[key] = self._spent.get(key, 0) + spending.count
        self._note(events.spending_event(replace(spending, count=self._spent[key])))
        if self._now.in_battle and (item := self._observer.facts.item_named.get(spending.name)):
            self._log.add(
                f"used {item.name}", is_treatment=item.key not in self._observer.facts.generation.battle.BALLS
            )

    def _see_badges(self, seen: Observation) -> None:
        """Add an event for each new badge in the observation, in case no message named it."""
        if seen.scene == "title" or seen.screen in SCREENS_BEFORE_PLAY:
            self._badges, self._noted_once = None, set()
        elif seen.scene == "overworld" and seen.badges not in (None, self._badges):
            for badge in seen.badges or ():
                if self._badges is not None and badge not in self._badges:
                    self._note(events.badge_event(badge))
            self._badges = seen.badges

    def on_message(self, message: str) -> None:
        facts, now = self._observer.known_facts, self._now
        narration = now.in_menus and self._beside_menu
        self._beside_menu = False
        self.speeches += not (now.in_battle or self._on_the_phone)
        if facts:
            language = facts.release.language
            if speaker := language.match(MessageKind.SPEAKER, message):
                now.speakers.add(speaker.who)
            if speaker or language.says(MessageKind.WON_MONEY, message):
                self._trainer_speaks = bool(speaker)
            narration |= now.in_battle and not self._trainer_speaks
            narration |= self._on_the_phone and language.says(MessageKind.HANGING_UP, message)
            self._trainer_speaks |= language.says(MessageKind.DEFEATED, message)
            if now.in_battle:
                self._hear_of_battle(message, facts)
            if event := events.event_of(message, now, facts):
                self._note(event)
                narration |= not event.spoken
            now.follows_mimic = events.tells_of_mimic(message, facts)
        self._messages.append(Message(message, narration, now.in_menus))

    def _hear_of_battle(self, message: str, facts: GameFacts) -> None:
        self._log.hear(message, self._now.enemy, facts)
        if facts.release.language.says(MessageKind.FAINTED, message):
            self._log.end_turn()
        if event := events.enemy_event(message, self._now, facts):
            self._log.add(event.words)
            if not self._is_summarising:
                self._note(event)

    def _note(self, event: Event) -> None:
        """Add an event, replacing any earlier one on the same subject."""
        if event in self._noted_once:
            return
        if event.once:
            self._noted_once.add(event)
        for stale in [each for each in self._events if event.subject and each.subject == event.subject]:
            self._events.remove(stale)
        self._events.append(event)
