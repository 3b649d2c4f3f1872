import { byId, decoder, element, follow, spaced } from "./feed.js";
import { showOwnPanels } from "./plugin.js";
import * as widgets from "./widgets.js";

const SMALLEST_REM = 1.4;
const STEP_REM = 0.1;
const LONG_TITLE = 18; // letters, which is what fits at full size
const PAGE_MS = 7000;
const texts = [...document.querySelectorAll("[data-largest]")];

// The tallest text gives way first. What does not fit even then is turned over like pages.
function fitTexts() {
  const sizes = new Map(texts.map((text) => [text, Number(text.dataset.largest)]));
  for (;;) {
    for (const [text, size] of sizes) text.style.fontSize = `${size}rem`;
    const yielding = texts.filter((text) => text.scrollHeight && sizes.get(text) > SMALLEST_REM + STEP_REM / 2);
    if (!yielding.length || !texts.some(overflows)) return;
    const tallest = yielding.reduce((one, other) => (other.scrollHeight > one.scrollHeight ? other : one));
    sizes.set(tallest, sizes.get(tallest) - STEP_REM);
  }
}

const overflows = (text) => text.scrollHeight > text.clientHeight + 1;

function turnPages() {
  for (const text of texts.filter(overflows)) {
    const atEnd = text.scrollTop + text.clientHeight >= text.scrollHeight - 1;
    text.scrollTo({ top: atEnd ? 0 : text.scrollTop + 0.8 * text.clientHeight, behavior: "smooth" });
  }
}

function showGame(game, latest) {
  byId("title").textContent = game?.title ?? "Game Boy";
  byId("title").classList.toggle("long", byId("title").textContent.length > LONG_TITLE);
  byId("assist").textContent = game ? ` · assist: ${game.assist}` : "";
  byId("place").textContent = spaced(game?.place ?? "");
  widgets.showSignal(latest);
  showOwn(latest);
}

const showOwn = (latest) => showOwnPanels(latest, () => showWay(latest.way?.url, latest.way));

function showControl(control, latest) {
  widgets.showStatus(control);
  widgets.showSignal(latest);
  byId("question").hidden = !control.question;
  byId("question-text").textContent = control.question?.text ?? "";
  byId("tripwire").hidden = !control.tripwire;
  byId("tripwire-text").textContent = control.tripwire ?? "";
  byId("trouble").textContent = control.troubles.includes("unsaved") ? widgets.TROUBLES.unsaved : "";
  fitTexts();
}

const showWay = decoder((image, way) => {
  const canvas = byId("way");
  byId("way-note").hidden = Boolean(image);
  byId("way-key").hidden = !image;
  const scale = image ? Math.ceil(700 / Math.max(image.width, image.height)) : 0;
  [canvas.width, canvas.height] = [scale * image?.width || 1, scale * image?.height || 1];
  if (!image) return;
  const pen = Object.assign(canvas.getContext("2d"), { imageSmoothingEnabled: false });
  pen.drawImage(image, 0, 0, canvas.width, canvas.height);
  const shown = Math.min(canvas.clientWidth / canvas.width, canvas.clientHeight / canvas.height);
  widgets.drawMarker(pen, ...way.here.map((place) => (place + 0.5) * scale), canvas.clientWidth / 55 / shown);
});

function showMilestones(milestones) {
  const row = ({ call, text }) => element("li", "", element("span", "", text), element("em", "", `call ${call.toLocaleString("en")}`));
  const rows = milestones.map(row).reverse();
  byId("milestones").replaceChildren(...(rows.length ? rows : [element("li", "empty", "None yet")]));
}

function showSpending(spending) {
  const { usd, limit_usd: limit, tokens } = spending ?? {};
  const dollars = (amount) => amount.toLocaleString("en", { style: "currency", currency: "USD" });
  const money = usd === undefined ? null : dollars(usd) + (limit === undefined ? "" : ` of ${dollars(limit)}`);
  const count = tokens === undefined ? null : `${tokens.toLocaleString("en", { notation: "compact" })} tokens`;
  byId("spent").textContent = [money, count].filter(Boolean).join(" · ");
  byId("spending").hidden = !money && !count;
  fitTexts();
}

const panels = {
  picture: (url) => widgets.showPicture(url),
  pad: widgets.showPad,
  game: showGame,
  portraits: (_, latest) => showOwn(latest),
  way: (way) => showWay(way?.url, way),
  milestones: showMilestones,
  spending: showSpending,
  objective(objective) {
    widgets.showObjective(objective);
    fitTexts();
  },
  say(text) {
    widgets.showSay(text);
    fitTexts();
  },
  control: showControl,
  log(log) {
    widgets.showLog(log, false);
    byId("calls").textContent = log.calls.toLocaleString("en");
  },
  beat(beat) {
    byId("elapsed").textContent = widgets.clock(beat.seconds);
  },
};

follow("stream", panels, widgets.showLoss);
addEventListener("resize", fitTexts);
setInterval(turnPages, PAGE_MS);
