"""The fan: a test player that follows the scripted walkthrough with a random team, side trips and mistakes."""

import logging
from collections import deque
from contextlib import suppress
from random import Random
from typing import Any

from mcp import Client

from pokemon.facts import Species, Square
from pokemon.observation import PARTY_SIZE
from pokemon.packs import load_facts
from study.caller import Setback
from study.fan import lore
from study.fan.itinerary import FanStep, Recruit, itinerary
from study.fan.kit import CROWDED_BAG, FULL_BAG, Kit
from study.fan.mistakes import possible_mistakes
from study.player import DEFEATS_BEFORE_TRAINING, Player
from study.route import Route, Step

log = logging.getLogger(__name__)

POLICY: dict[str, str | int | bool | list[str]] = {"switch": "better", "warn": True}
MAX_OUTING_ATTEMPTS = 3
MAX_REPEATS = 10  # in lock-step each try is 12 minutes of play
MISTAKE_CHANCE, ACE_LEADS_CHANCE, PICK_UP_CHANCE, FULL_PARTY_CATCH_CHANCE = 0.25, 0.5, 0.6, 0.4
BOXES_USED = 3
MIN_BALLS, BALLS_BOUGHT = 5, 10
SAVINGS = 1000  # kept from the second badge on, for the guard's drink and the Safari Zone's fee
LEVELS_AFTER_DEFEAT = 2
NICKNAME, JAPANESE_NICKNAME = "Pip", "ポチ"


class Fan(Player):
    def __init__(self, client: Client, route: Route, seed: int) -> None:
        super().__init__(client, route.model_copy(update={"policy": route.policy | POLICY}))
        self._caller.max_repeats = MAX_REPEATS
        self._random = Random(seed)
        self._kit: Kit
        self._must_train = False
        self.outings: list[str] = []  # those that it finished
        self.setbacks: list[str] = []  # each step that had to be begun again, and why

    def _plan(self, game: str) -> list[Step]:
        self._kit = Kit(self._caller, load_facts(game), self._random)
        return itinerary(self._route, game, self._random)

    async def _prepare(self, index: int) -> None:
        step, caller = self._steps[index], self._caller
        log.info("Call %d: %s", caller.count, step.note)
        if self._failures[index]:
            await self._recover(step)
        await self._team.prepare_for(step)
        if caller.state.get("scene") != "overworld" or not caller.state.get("party", self._kit.party):
            return
        try:
            await self._do_chores(index)
        except Setback:  # Yellow's Pikachu ignores the menus in a room where it has wandered off
            if "not_responding" not in (*caller.state, caller.state.get("cause")):
                raise
        self._team.take_stock(await caller.look_up())

    async def _do_chores(self, index: int) -> None:
        """Before a step, use or drop spare items, choose which Pokémon leads, and perhaps make a deliberate mistake."""
        step, kit = self._steps[index], self._kit
        await kit.look()
        if self._must_train:
            await self._train_after_defeat(index)
        await kit.use_finds()
        if step.heal and len(kit.crowding) > CROWDED_BAG:
            await self._enter_center()
            await kit.thin_out("deposit", CROWDED_BAG)
        await kit.thin_out("toss", FULL_BAG)
        if self._needs_ace(index):
            await kit.lead_with(kit.ace)
        elif step.heal or isinstance(step, FanStep):
            await (kit.lead_with(kit.ace) if self._random.random() < ACE_LEADS_CHANCE else kit.take_turns())
        if not self._failures[index] and self._random.random() < MISTAKE_CHANCE:
            await self._make_mistake(step)

    async def _attempt(self, step: Step) -> None:
        if not isinstance(step, FanStep):
            return await super()._attempt(step)
        if step.make_room:
            await self._make_room()
        if step.hand_over:
            return await self._hand_over(step, step.hand_over)
        if step.quarry:
            return await self._catch_standing(step, step.quarry)
        await super()._attempt(step)
        if step.recruit:
            await self._recruit(step, step.recruit)
        if step.coach:
            await self._coach(step)
        for _ in range(step.trainers):
            await self._kit.look()
            await self._kit.take_turns()
            await self._talk(step, "trainer")
        if step.hold:
            await self._kit.look()
            if step.hold in self._kit.bag:
                await self._kit.do("manage_item", action="give", item=step.hold, pokemon=self._kit.ace.name)
        if step.stone:
            await self._buy_stone(step)
        return None

    async def _finish(self, step: Step) -> None:
        following = self._steps[self._steps.index(step) + 1 :]
        if isinstance(step, FanStep) and not any(_outing_of(each) == step.outing for each in following):
            self.outings.append(step.outing)
        if (step.milestone or step.label) and self._caller.state.get("scene") == "overworld":
            with suppress(Setback):
                await self._caller.act("save_game")
        await super()._finish(step)

    def _after_failure(self, index: int, trouble: str, following: int) -> int:
        """Record a failed step, and return the index of the step to try next.

        A side trip that keeps failing is skipped, unless the game cannot be won without it.
        """
        step = self._steps[index]
        self.setbacks.append(f"Call {self._caller.count}: {step.note} {trouble}")
        log.info("Setback: %s", self.setbacks[-1])
        is_defeat = self._caller.state.get("cause") == "blacked_out"
        self._must_train |= is_defeat and (self._defeats[index] >= DEFEATS_BEFORE_TRAINING or bool(step.after_blackout))
        if isinstance(step, FanStep) and not step.needed and self._failures[index] >= MAX_OUTING_ATTEMPTS:
            self._failures[index := self._end_of_outing(index)] += 1  # so that the next step begins by recovering
            return index
        return super()._after_failure(index, trouble, following)

    async def _go(self, step: Step, place: int | str | None, square: Square | None = None, **options: Any) -> None:
        has_room = len(self._kit.crowding) <= CROWDED_BAG and not step.press_on
        await super()._go(step, place, square, pick_up=has_room and self._random.random() < PICK_UP_CHANCE, **options)

    async def _talk(self, step: Step, whom: Square | str, **options: Any) -> None:
        """Talk to someone. On a side trip, pass the step's answers to their questions in the same talk_to call."""
        if isinstance(step, FanStep) and self._answers:
            nickname = JAPANESE_NICKNAME if self._kit.facts.language == "ja" else NICKNAME
            options["answers"] = [answer.format(nickname=nickname) for answer in self._answers]
            self._answers.clear()
        await super()._talk(step, whom, **options)

    async def _shop(self, step: Step) -> None:
        await self._kit.look()
        await self._buy(step, step.buy, sell=[item for item in step.sell if not item.endswith("BALL")])

    async def _train(self, step: Step, level: int) -> None:
        await self._kit.look()
        if self._kit.ace.level < level:
            await self._go(step, step.map)
            await self._insist(step, "train", level=level, pokemon=self._kit.ace.place, map=step.map)

    async def _coach(self, step: FanStep) -> None:
        """Train each Pokémon but the starter until it has gained `step.coach` levels since it joined the party."""
        kit = self._kit
        await kit.look()
        starter = next(iter(kit.joined_at))
        for member in kit.party:
            family = lore.family(kit.facts, member.species)
            if family != starter and member.level < (goal := max(kit.joined_at[family] + step.coach, step.coach_to)):
                await self._insist(step, "train", level=goal, pokemon=member.place, map=step.map)

    def _end_of_outing(self, index: int) -> int:
        name = _outing_of(self._steps[index])
        return next(at for at in range(index, len(self._steps)) if _outing_of(self._steps[at]) != name)

    def _needs_ace(self, index: int) -> bool:
        """Return whether the strongest Pokémon must lead in this step, as for a badge or after a defeat.

        It always leads before the first badge, when there are too few trainers to share.
        """
        step = self._steps[index]
        if not self._caller.state.get("badges"):
            return True
        return bool(self._defeats[index] or step.press_on or step.after_blackout or (step.until and step.until.badge))

    async def _recover(self, step: Step) -> None:
        """Return to the overworld after a failed step, by finishing any battle and closing any menu."""
        await self._team.fight(step)
        if self._caller.state.get("scene") != "overworld":
            await self._caller.act("close_menus")

    async def _train_after_defeat(self, index: int) -> None:
        """Train the strongest Pokémon a few levels at the script's last training spot, and heal the party."""
        self._must_train = False
        if ground := next((step for step in reversed(self._steps[:index]) if step.train), None):
            await self._train(ground, min(100, self._kit.ace.level + LEVELS_AFTER_DEFEAT))
            await self._heal()
            await self._kit.look()

    async def _make_mistake(self, step: Step) -> None:
        tool, arguments = self._random.choice([*possible_mistakes(self._kit, self._random, may_move=step.heal)])
        await self._caller.try_to_act(tool, **arguments)
        await self._team.fight(step)

    async def _enter_center(self) -> None:
        if not self._caller.state.get("map", "").endswith("POKECENTER"):
            await self._insist(Step(note="Heal."), "navigate_smart", target_type="heal", on_battle="run")
            await self._kit.look()

    async def _make_room(self) -> None:
        await self._kit.look()
        if self._kit.size == PARTY_SIZE:
            await self._enter_center()
            if not (spare := self._kit.spare):
                raise Setback("Every member is needed.")
            box = self._random.randint(1, BOXES_USED)
            await self._kit.do("manage_party", action="deposit", pokemon=spare.name, box=box)

    async def _buy(self, step: Step, wanted: dict[str, int], sell: list[str] | None = None) -> None:
        """Sell unneeded items, and buy until the bag holds the `wanted` counts, as far as the money goes."""
        kit, prices = self._kit, {key: item.price for key, item in self._kit.facts.item_named.items()}
        selling = {item: kit.bag[item] for item in (*(sell or ()), *kit.for_sale()) if item in kit.bag}
        money = kit.money + sum(prices[item] // 2 * count for item, count in selling.items())
        money -= SAVINGS if 2 <= len(self._caller.state.get("badges", ())) <= 4 else 0
        buying: dict[str, int] = {}
        for item, count in wanted.items():
            has_room = item in kit.bag or len({*(each.key for each in kit.crowding), *buying} - {*selling}) < FULL_BAG
            if has_room and (count := min(count - kit.bag.get(item, 0), money // prices[item])) > 0:
                buying[item] = count
                money -= count * prices[item]
        if buying or selling:
            await self._insist(step, "shop", buy=buying, sell=selling, on_battle="run")
            await kit.look()

    async def _buy_stone(self, step: Step) -> None:
        await self._kit.look()
        stones = [stone for member in self._kit.party for stone in lore.stones_for(self._kit.facts, member)]
        if on_sale := [stone for stone in stones if stone != "MOON STONE"]:
            await self._buy(step, {self._random.choice(on_sale): 1})
            await self._kit.use_finds()

    async def _stock_balls(self, step: Step, ball: str) -> None:
        if sum(self._kit.bag.get(each, 0) for each in ("POKé BALL", "GREAT BALL")) < MIN_BALLS:
            await self._buy(step, {ball: BALLS_BOUGHT})

    async def _recruit(self, step: FanStep, recruit: Recruit) -> None:
        """Catch a new Pokémon for the party, and teach any HM that `recruit` names.

        With a full party, either make room first, or fetch the catch from the PC box afterwards.
        """
        kit = self._kit
        await kit.look()
        if recruit.carry and await kit.teach_hm(recruit.carry):
            return
        if recruit.where == "land" and any(member.species.key in recruit.species for member in kit.party):
            return
        map_name, wanted = self._choose_quarry(recruit)
        await self._stock_balls(step, recruit.ball)
        if self._random.random() >= FULL_PARTY_CATCH_CHANCE:
            await self._make_room()
        goes_to_box = kit.size == PARTY_SIZE
        names = [species.key for species in wanted]
        await self._insist(step, "hunt", species=names, ball="any", map=map_name, where=recruit.where)
        if goes_to_box:
            caught = self._caller.state["caught"]
            await self._make_room()
            await self._caller.act("manage_party", action="list_boxes")
            await kit.do("manage_party", action="withdraw", pokemon=caught)
        await kit.look()
        if recruit.carry and not await kit.teach_hm(recruit.carry):
            raise Setback(f"Nobody can learn {recruit.carry}.")

    def _choose_quarry(self, recruit: Recruit) -> tuple[str, list[Species]]:
        """Choose what to catch: return one of `recruit`'s maps, and up to two suitable species that live there."""
        facts = self._kit.facts
        move = recruit.carry and lore.machine_move(facts, recruit.carry)

        def suits(species: Species, share: int) -> bool:
            if recruit.species:
                return species.key in recruit.species
            is_wanted = (
                move.id in species.machine_moves if move else lore.family(facts, species) not in self._kit.joined_at
            )
            return is_wanted and share >= lore.MIN_SHARE and species.key not in lore.NOT_WORTH_A_BALL

        def quarry_on(map_name: str) -> list[Species]:
            shares = lore.residents(facts, map_name, recruit.where, self._caller.state.get("time_of_day", "day"))
            return [species for species, share in shares.items() if suits(species, share)]

        found = {name: quarry_on(name) for name in recruit.maps}
        if not (maps := [name for name in found if found[name]]):
            raise Setback(f"Nothing that it wants lives on {' or '.join(recruit.maps)}.")
        name = maps[0] if move else self._random.choice(maps)
        return name, self._random.sample(found[name], min(2, len(found[name])))

    async def _hand_over(self, step: FanStep, species: str) -> None:
        """Give a party member to the person that the step talks to, in a trade or to stay at the Day Care."""
        kit = self._kit
        await kit.look()
        member = kit.spare if species == "spare" else next((m for m in kit.party if m.species.key == species), None)
        if not member or member == kit.ace or lore.hm_count(kit.facts, member):
            raise Setback("There is no such member to part with.")
        assert step.talk
        self._answers = deque(("YES", member.name))
        await self._talk(step, step.talk)

    async def _catch_standing(self, step: FanStep, species: str) -> None:
        """Catch a Pokémon that stands on the map, and so comes only once."""
        await self._kit.look()
        if any(member.species.key == species for member in self._kit.party):
            return
        if "MASTER BALL" not in self._kit.bag:
            raise Setback("There is no Master Ball.")
        await self._caller.act("talk_to", who=step.talk, map=step.map, on_battle="run")
        await self._insist(step, "hunt", species=[species], ball="MASTER BALL")


def _outing_of(step: Step) -> str | None:
    return step.outing if isinstance(step, FanStep) else None
