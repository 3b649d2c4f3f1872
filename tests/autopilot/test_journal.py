import pytest

pytestmark = pytest.mark.anyio


def journal_file(agent):
    return agent.host.game.state.folder / "journal.json"


async def test_objectives_and_notes_survive_a_restart(play):
    async with play(perception="ram") as agent:
        await agent("objectives", action="add", kind="gym", text="Light the lamp", target="lamp badge")
        await agent("objectives", action="add", text="Thank Gran")
        await agent("objectives", action="add", text="Count the puddles")
        await agent("objectives", action="done", id=2)
        await agent("objectives", action="drop", id=3)
        await agent("notes", topic="Tea", text="かんろ <b>")
        await agent("notes", topic="jam", text="sticky")
        await agent("notes", topic="jam", text="")
    async with play(perception="ram") as agent:
        assert (await agent("notes"))["notes"] == {"Tea": "かんろ <b>"}
        listed = (await agent("objectives"))["objectives"]
        assert [(one["id"], one.get("target"), one.get("done")) for one in listed] == [
            (1, "LAMP", None),
            (2, None, True),
        ]


async def test_an_objective_shows_progress_and_finishes_itself_with_one_prompt_to_review(play):
    async with play(perception="ram") as agent:
        await agent("choose", option="NEW GAME")
        await agent("objectives", action="add", kind="explore", text="See the cove", target="tallow cove")
        await agent("objectives", action="add", kind="grind", text="Grow", target=9)
        await agent("talk_to", x=5, y=3)
        assert "review" not in await agent("choose", option="YES")
        assert "See the cove" in (await agent("navigate_to", target_map_id=0))["review"]
        reports = [await agent("press_button_fast", button="select") for _ in range(50)]
        assert ["Grow" in report["review"] for report in reports if "review" in report] == [True]
        grind, explore = (await agent("objectives"))["objectives"]
        assert (grind["progress"], explore["done"]) == ("level 6 of 9", True)


async def test_a_bad_objective_is_refused_with_what_would_do(play):
    async with play(perception="ram") as agent:
        assert "TALLOW_COVE" in await agent.refusal("objectives", action="add", kind="explore", text="x", target="cove")
        assert "1 to 100" in await agent.refusal("objectives", action="add", kind="grind", text="x", target=101)
        assert "no objective 7" in await agent.refusal("objectives", action="done", id=7)
        assert "topic" in await agent.refusal("notes", text="about nothing")
        assert await agent("objectives") == {"objectives": []}


@pytest.mark.parametrize(
    ("contents", "cause"),
    [('{"version": 3}', "version 3"), ('{"notes": [', "damaged"), ("[" * 100_000 + "]" * 100_000, "damaged")],
    ids=["newer", "cut short", "deeply nested"],
)
async def test_a_journal_that_cannot_be_read_is_left_alone_and_play_goes_on(play, contents, cause):
    async with play(perception="ram") as agent:
        journal_file(agent).write_text(contents)
        assert cause in await agent.refusal("notes", topic="a", text="b")
        assert (await agent("choose", option="NEW GAME"))["scene"] == "overworld"
        assert journal_file(agent).read_text() == contents
