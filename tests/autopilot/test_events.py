"""The messages are in our own words, around the one or two that a pattern keys on."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from autopilot.brief import News, Report
from gbrig.games import all_tools
from pokemon.brief import PokemonClientMemory
from pokemon.observation import Battle, Observation, Pokemon, ScreenName
from pokemon.packs import load_facts
from pokemon.progress.listener import Listener
from pokemon.reporting import PokemonReporter
from vision.observation import Menu, Player

MAP, SPEECH = Observation("overworld"), Observation("dialogue", map_id=0)
BATTLE = Observation("battle", battle=Battle(Pokemon("PIDGEY"), Pokemon("SPUD")))
LESSON = Observation("battle", battle=Battle(Pokemon("WEEDLE")))
START = Observation("menu", screen=ScreenName.START_MENU, menu=Menu(("ITEM",)))
PROMPT = Observation("menu", screen=ScreenName.PARTY, dialogue="Which one?", menu=Menu(("SPUD",)))


def news_of(*steps, game="red"):
    state = SimpleNamespace(recall=None, known_facts=load_facts(game))
    listener = Listener(state)
    for step in steps:
        (listener.on_message if isinstance(step, str) else listener.on_look)(step)
    return listener.take_news()


def report_of(tool, seen, rest, messages=()):
    """What the server makes an action's brief reply from."""
    reporter = PokemonReporter(SimpleNamespace(known_facts=None, assist="full"))
    return Report(seen, reporter, rest, all_tools()[tool].tags, News(messages))


@pytest.mark.parametrize(
    ("steps", "events"),
    [
        ([SPEECH, "ANN found POTION!", "ANN got 5 POKé BALLs!"], ["got POTION", "got 5 POKé BALL"]),
        ([SPEECH, "Kit: Mine!", "Kit received a BULBASAUR!", "ANN received a SQUIRTLE!"], ["got SQUIRTLE"]),
        ([SPEECH, "I found a NUGGET last year.", "Our EEVEE evolved into FLAREON!", "I want a BOULDERBADGE!"], []),
        ([BATTLE, "AL grew to 7!", "AL learned BITE!", "AL grew to 8!"], ["AL learnt BITE", "AL grew to level 8"]),
        ([BATTLE, "Enemy ABRA fainted!", "SPUD fainted!", "ANN blacked out!"], ["SPUD fainted", "blacked out"]),
        ([BATTLE, "ANN defeated JO!", "JO: A SOULBADGE!", "One SOULBADGE!"], ["beat JO", "won the SOUL badge"]),
        ([BATTLE, "So PIDGEY was caught!", MAP, LESSON, "So WEEDLE was caught!"], ["caught PIDGEY"]),
        ([START, "SPUD forgot BITE!", "SPUD evolved into IVYSAUR!"], ["SPUD forgot BITE", "SPUD evolved into IVYSAUR"]),
        ([START, "ANN saved the game!", MAP, SPEECH, "All fighting fit!", "Now fighting fit!"], ["saved", "healed"]),
        ([MAP, replace(MAP, badges=("SOUL",)), replace(MAP, badges=("SOUL", "EARTH"))], ["won the EARTH badge"]),
        ([SPEECH, "ANN traded ABRA for JYNX!"], ["traded ABRA"]),
    ],
)  # fmt: skip
def test_events_are_what_happened_to_the_player(steps, events):
    assert list(news_of(*steps).events) == events


def test_events_are_english_in_a_japanese_game():
    news = news_of(
        replace(BATTLE, battle=Battle(Pokemon("ズバット"), Pokemon("イモ"))),
        "てきの ズバットは たおれた!",
        "イモは たおれた!",
        "ジョーとの しょうぶに かった!",
        game="red-jp",
    )
    assert news.events == ("knocked out ズバット", "イモ fainted", "beat ジョー")


def test_brief_keeps_what_people_say_and_a_waiting_question():
    battle = [BATTLE, "SPUD used BITE!", "ANN defeated JO!", "Well fought.", "Go north.", "ANN got ¥5!"]
    news = news_of(SPEECH, "Fight me!", *battle, SPEECH, "Take this.", MAP, START, PROMPT, "Which one?", "It is full.")
    told = PokemonClientMemory()
    reply = told.reply(report_of("use_item", MAP, {}, news.messages))
    assert reply["heard"] == ["Fight me!", "Well fought.", "Go north.", "Take this.", "It is full."]
    asking = Observation("menu", dialogue="want a fish?", menu=Menu(("YES", "NO")))
    report = report_of("talk_to", asking, {}, news_of(SPEECH, "Fight me!", "Do you want a fish?").messages)
    for _ in range(2):
        reply = told.reply(report)
        assert (reply["heard"], reply["heard_before"]) == (["Do you want a fish?"], 1)


def test_a_fact_that_vision_has_lost_is_not_passed_off_as_unchanged():
    told, known = PokemonClientMemory(), Observation("overworld", map_id=1, map="TOWN")
    replies = [told.reply(report_of("wait", seen, {})) for seen in (known, BATTLE, known, MAP, known)]
    assert [(reply.get("map_id"), reply.get("unknown")) for reply in replies] == [
        *((1, None), (None, ["map_id", "map"]), (1, None)),
        *((None, ["map_id", "map"]), (1, None)),
    ]


def test_words_under_a_picture_are_kept_though_it_looks_like_an_evolution():
    news = news_of(Observation("dialogue", screen=ScreenName.EVOLUTION, dialogue="Off you go!"), "Off you go!")
    assert PokemonClientMemory().reply(report_of("choose", MAP, {}, news.messages))["heard"] == ["Off you go!"]


def test_people_item_balls_and_a_journeys_menus_are_not_told_again():
    told, news = PokemonClientMemory(), news_of(START, "SPUD feels better.")
    sights = [{"here": ["nurse 3,1"], "passed": ["A 1,1"]}, {"here": ["nurse 3,1"], "passed": ["A 1,1", "B 2,2"]}]
    replies = [told.reply(report_of("navigate_to", MAP, rest, news.messages)) for rest in sights]
    assert replies == [{"scene": "overworld", **sights[0]}, {"scene": "overworld", "passed": ["B 2,2"]}]


def test_an_old_line_is_told_again_where_it_is_a_new_answer():
    told = PokemonClientMemory()

    def search(x, line):
        seen = replace(MAP, player=Player(x, 0))
        return told.reply(report_of("talk_to", seen, {}, news_of(SPEECH, line).messages)).get("heard")

    found = [search(*each) for each in [(1, "Empty."), (1, "Empty."), (2, "A lever!"), (1, "A lever!"), (3, "Empty.")]]
    assert found == [["Empty."], None, ["A lever!"], ["A lever!"], ["Empty."]]


def test_the_panels_tell_whose_pokemon_fainted_where_the_words_do_not():
    def twins(hp):
        return replace(BATTLE, battle=Battle(Pokemon("ONIX"), Pokemon("ONIX", hp=hp)))

    steps = [BATTLE, "PIDGEY wurde besiegt!", twins(9), "ONIX wurde besiegt!", twins(0), "ONIX wurde besiegt!"]
    assert news_of(*steps, game="red-de").events == ("knocked out PIDGEY", "knocked out ONIX", "ONIX fainted")


def test_a_badge_is_known_by_a_hyphenated_name():
    assert news_of(BATTLE, "JO: Toma la MEDALLA-ROCA.", game="red-es").events == ("won the BOULDER badge",)
