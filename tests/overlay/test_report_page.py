import json
import shutil

import cv2
import pytest
from playwright.async_api import expect

from study.ab.folder import StudyFolder
from study.ab.plan import Plan
from study.ab.report import write_report
from study.ab.row import FLOOR_NAME, Agreement, Cost, Row, RunKey
from study.ab.study import Study
from tests.overlay.browsing import SIZES, assert_readable, resize
from tests.overlay.conftest import MARKUP

pytestmark = pytest.mark.anyio

A4_TEXT_PIXELS = 687  # 210 mm, less the page's margins
PRINT_RULES = """() => {
    const rules = [...document.styleSheets[0].cssRules].filter((rule) => rule.media);
    for (const {media} of rules) if (media.mediaText === "print") media.mediaText = "all";
}"""
RIGHT_EDGE = (
    "Math.max(...[...document.querySelectorAll('td, th, img')].map((cell) => cell.getBoundingClientRect().right))"
)
DEAD = "vision-with-a-dead-wire-and-a-long-name"
ARMS = [
    {"name": "ram", "perception": "ram"},
    {"name": "vision", "perception": "vision"},
    {"name": DEAD, "perception": "vision", "hal": "bench", "model": "cgb", "faults": {"dead": ["a"], "torn": 0.3}},
]


@pytest.fixture(scope="module")
def report(recorded, tmp_path_factory):
    def won(arm, seed, frames, **more):
        cost = Cost(frames=frames, calls=2, wall_s=seed**4, observation_chars=1_234_567 * seed)
        return Row(arm=arm, seed=seed, ending="goal", total=cost, milestones={"lamp-badge": cost}, **more)

    folder, seeds = StudyFolder(tmp_path_factory.mktemp("study")), (1, 2, 3, 4, 5, 6, 7, 8)
    rows = [won("ram", seed, 60_000 * seed) for seed in seeds]
    looks = {"party": Agreement(agreed=7, missing=11), "text": Agreement(agreed=99_999, disagreed=1)}
    rows += [won("vision", seed, 60_000 * seed + 6000 + seed, agreement=looks) for seed in seeds]
    rows += [Row(arm=DEAD, seed=seed, ending="out_of_game_time", note=MARKUP * 8) for seed in seeds]
    rows += [Row(arm=FLOOR_NAME, seed=seed, ending="out_of_calls", total=Cost(calls=1000)) for seed in seeds]
    for row in rows:
        shutil.copytree(recorded.folder, folder.run(row) / "record")
    difference = {"frame": recorded.calls[1]["last_frame"], "text": {"vision": "A", "truth": "B"}}
    (folder.run(RunKey(arm="vision", seed=2)) / "record" / "disagreements.jsonl").write_text(
        json.dumps(difference) + '\n{"fra'
    )
    return write_report(folder, Study.of(Plan(goal="lamp-badge", seeds=seeds, arms=ARMS, primary="game_s")), rows).path


async def test_the_report_says_what_its_rows_support(report, page):
    await page.goto(report.as_uri())
    sentences = page.locator("#conclusions li")
    await expect(sentences.nth(0)).to_contain_text(f"out of 8 runs: 8 in ram and vision; 0 in {DEAD}")
    await expect(sentences.nth(0)).to_contain_text("A random player succeeded in 0 of 8")
    await expect(sentences.nth(1)).to_contain_text("(game time): against ram, vision took 100.5 s more game time")
    await expect(sentences.last).to_contain_text("injected faults: 30% of frames torn and A wire dead")
    await expect(page.locator(".vision")).to_contain_text("party, in 88 of 144 looks")
    await expect(page.locator(".vision")).to_contain_text("wrong about text in every run (8 of 800,000 looks)")
    await expect(page.locator("#primary tbody tr").nth(0).locator("mark")).to_contain_text("+100.5")
    await expect(page.locator("#setup td:nth-child(2)")).to_have_text(["full"] * 3)
    await expect(page.locator("#setup")).to_contain_text("Game Boy Color")
    await expect(page.locator("body")).to_contain_text("Game: practice")
    await expect(page.locator(".agreement")).to_contain_text("party14456 (38.8%)088 (61.1%)")
    await expect(page.locator(".agreement")).not_to_contain_text("100%")
    await expect(page.locator("#costs")).not_to_contain_text("[-")


async def test_the_report_leads_to_the_rows_and_to_each_runs_calls(report, page):
    await page.goto(report.as_uri())
    links = await page.locator("a:not([href^='#'])").evaluate_all("(links) => links.map((link) => link.pathname)")
    assert len(set(links)) == 3 + 32
    assert all((report.parent / link).is_file() for link in links)
    await page.click("text=Each field")
    await page.click("text=seed 2, call 2")
    await expect(page.locator("figure:target")).to_contain_text("2 press button")
    await expect(page.locator("pre")).to_have_text("gbrig replay runs/vision/seed-2")
    await expect(page.locator("body")).to_contain_text(MARKUP)
    for size in SIZES:
        await resize(page, size)
        await assert_readable(page)


async def test_a_runs_page_has_its_stars_and_prints_its_screens_in_shape(recorded, page, tmp_path):
    folder, row = StudyFolder(tmp_path), Row(arm="ram", seed=1, ending="agent_stopped")
    record = shutil.copytree(recorded.folder, folder.run(row) / "record")
    call = recorded.calls[0] | {"content": {"outcome": "done", "events": ["caught BURRBIT"]}}
    (record / "calls.jsonl").write_text(json.dumps(call) + "\n")
    (record / "screens").mkdir()
    cv2.imwrite(str(record / "screens" / f"{call['last_frame']}.png"), recorded.pictures[0])
    write_report(folder, Study.of(Plan(goal="lamp-badge", seeds=(1,), arms=ARMS[:1])), [row])
    await page.goto((record.parent / "replay.html").as_uri())
    await expect(page.locator("figcaption")).to_contain_text("★ Caught BURRBIT")
    await page.evaluate(PRINT_RULES)
    await resize(page, (A4_TEXT_PIXELS, 1000))
    box = await page.locator("figure img").bounding_box()
    assert box["width"] < 320 and box["width"] / box["height"] == pytest.approx(160 / 144, abs=0.01)


async def test_the_report_fits_every_screen_and_loses_no_column_on_a4(report, page):
    await page.goto(report.as_uri())
    for size in SIZES:
        await resize(page, size)
        await page.locator("#primary").scroll_into_view_if_needed()
        await assert_readable(page)
    await page.evaluate(PRINT_RULES)
    await resize(page, (A4_TEXT_PIXELS, 1000))
    assert await page.evaluate(RIGHT_EDGE) <= A4_TEXT_PIXELS
