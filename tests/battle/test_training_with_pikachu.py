import shutil

import pytest


@pytest.mark.anyio
async def test_train_stops_when_its_pupil_cannot_be_given_the_lead(play, rom, shared, tmp_path):
    """Pikachu is asleep after Jigglypuff's song. Going on would train the lead in its place."""
    save = shutil.copyfile(shared / "odd" / "yellow-pewter-center.sav", tmp_path / "yellow.sav")
    async with play(rom=rom("yellow"), save=save) as agent:
        await agent("continue_game")
        await agent("talk_to", x=1, y=3)
        reply = await agent("train", level=7, pokemon="PIKACHU", map="ROUTE_2")
    assert (reply["outcome"], reply["cause"]) == ("blocked", "not_responding")
