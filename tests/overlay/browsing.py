"""What the tests of every page share."""

import anyio
import cv2
import numpy as np
from playwright.async_api import expect

expect.set_options(timeout=30_000)

TOKEN = "a-token-for-the-tests"
PHONE, SIDEWAYS, LAPTOP, FULL_HD = SIZES = (390, 844), (844, 390), (1366, 768), (1920, 1080)
PICTURE = "document.getElementById('picture').toDataURL()"
DRAWN = "() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
TEXTS = """() => {
    document.getAnimations().forEach((each) => each.effect.getTiming().iterations === 1 && each.finish());
    const found = [], walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    const pen = document.createElement("canvas").getContext("2d", {willReadFrequently: true});
    for (let node; (node = walker.nextNode()); ) {
        const parent = node.parentElement, range = new Range();
        range.selectNode(node);
        const box = range.getClientRects()[0];
        if (!box || !node.data.trim() || parent.closest(":disabled")) continue;
        const [x, y] = [box.left + Math.min(box.width / 2, 8), box.top + box.height / 2];
        const [top, under] = document.elementsFromPoint(x, y);
        if (top !== parent && !(under === parent && top.matches("a:empty"))) continue;
        let opacity = 1;
        for (let each = parent; each; each = each.parentElement) opacity *= getComputedStyle(each).opacity;
        pen.reset();
        pen.fillStyle = getComputedStyle(parent).color;
        pen.fillRect(0, 0, 1, 1);
        const [red, green, blue, alpha] = pen.getImageData(0, 0, 1, 1).data;
        if (opacity) found.push({text: node.data, x, y, ink: [blue, green, red], opacity: opacity * alpha / 255});
    }
    return found;
}"""
FILL_TEXT = "(colour) => document.body.style.setProperty('-webkit-text-fill-color', colour)"


async def visit(page, url):
    await page.goto(url)
    await expect(page.locator("body")).to_have_attribute("data-link", "live")


async def resize(page, size):
    await page.set_viewport_size({"width": size[0], "height": size[1]})
    await page.evaluate(DRAWN)


async def eventually(page, expression, wanted):
    """Unlike Playwright's own wait, this needs no eval, which the pages' policy forbids."""
    with anyio.fail_after(30):
        while not wanted(value := await page.evaluate(expression)):
            await anyio.sleep(0.05)
    return value


async def whole_in_view(page, selector):
    await expect(page.locator(selector)).to_be_in_viewport(ratio=0.99)
    return await page.locator(selector).bounding_box()


async def assert_readable(page):
    """Nothing runs off to the side, and all text in view stands out by 4.5 from the pixels that are behind it."""
    assert await page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    texts = await page.evaluate(TEXTS)
    await page.evaluate(FILL_TEXT, "transparent")
    shot = cv2.imdecode(np.frombuffer(await page.screenshot(), np.uint8), cv2.IMREAD_COLOR)
    await page.evaluate(FILL_TEXT, "")
    contrasts = {}
    for text in texts:
        paper = shot[int(text["y"]), int(text["x"])]
        ink = text["opacity"] * np.array(text["ink"]) + (1 - text["opacity"]) * paper
        darker, lighter = sorted(map(_luminance, (ink, paper)))
        contrasts[text["text"], text["x"], text["y"]] = round((lighter + 0.05) / (darker + 0.05), 2)
    assert len(contrasts) >= 3
    faint = {text: contrast for text, contrast in contrasts.items() if contrast < 4.5}
    assert not faint, faint


def _luminance(bgr):
    """As WCAG 2 defines it."""
    levels = bgr / 255
    return np.where(levels <= 0.04045, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4) @ (0.0722, 0.7152, 0.2126)
