// Steps through a recorded run. The server draws any frame that is asked for, and the address keeps the place.

import { CallList } from "./calllist.js";
import { byId, element, pause, spaced } from "./feed.js";
import { ask, openRecord } from "./record.js";
import * as widgets from "./widgets.js";

const BATCH = 15; // pictures in one request
const REAL_TIME_STEP = 2; // frames between pictures, as in the list of speeds
const GAP_MS = 110; // keeps a held key within the server's rate limit
const ADDRESS_GAP_MS = 350; // Safari allows 100 changes of the address in 30 s
const LATEST_MS = 300; // a picture later than this does not hurry the next

history.replaceState(null, "", location.pathname + location.hash); // drops the token
const run = await openRecord();
const list = new CallList(run.calls);
let frame = 0;
let current = null; // the index of the call in view, or -1 before the first
let playing = null; // a token of the present spell of playing
let tabbed = false; // since the pointer was last used

// Runs `work` for the newest call only, one at a time. It is handed a test of whether it is still the newest.
function newestOnly(work, gapMs = GAP_MS) {
  let asked = 0;
  let busy = false;
  return async () => {
    asked++;
    if (busy) return;
    busy = true;
    for (let done; done !== asked; await pause(gapMs)) {
      done = asked;
      await work(() => done === asked);
    }
    busy = false;
  };
}

const speed = () => byId("speed").value / REAL_TIME_STEP;

const callAt = (at) => (at >= run.frames ? run.calls.length - 1 : run.calls.findLastIndex((call) => call.first < at));

function showShot(shot) {
  widgets.showPicture(shot.picture);
  widgets.showPad(shot.pad);
  byId("time").textContent = `${widgets.clock(shot.frame / run.fps)} of ${widgets.clock(run.frames / run.fps)}`;
  byId("frame").textContent = `frame ${shot.frame.toLocaleString("en")}`;
}

const showFrame = newestOnly(async (isNewest) => {
  const shots = await ask("/film", { start: frame, wait: false }, () => isNewest() && !playing);
  if (shots) showShot(shots[0]);
});

const showDetail = newestOnly(async (isNewest) => {
  const call = current < 0 ? null : await ask(`/calls/${current + 1}`, {}, isNewest);
  if (!isNewest()) return;
  const { phrase, milestones = [] } = run.calls[current] ?? {};
  byId("tool").textContent = call ? spaced(call.tool) : "Before the first call";
  byId("took").textContent = call ? `${call.seconds.toFixed(2)} s` : "";
  byId("gist").textContent = [phrase, ...milestones.map((text) => `★ ${text}`)].filter(Boolean).join("\n");
  byId("ending").hidden = !call;
  for (const part of ["arguments", "content"]) byId(part).textContent = call ? JSON.stringify(call[part], null, 2) : "";
});

// All that a reload or a shared link needs. What is at its default is left out.
function writeAddress() {
  const parts = {
    call: current >= 0 && current + 1,
    frame: frame !== run.calls[current]?.first && frame,
    search: byId("search").value || false,
    milestones: byId("only-milestones").checked && 1,
    speed: speed() !== 1 && speed(),
  };
  history.replaceState(null, "", `#${new URLSearchParams(Object.entries(parts).filter(([, value]) => value !== false))}`);
}

const showAddress = newestOnly(writeAddress, ADDRESS_GAP_MS);

const showFound = newestOnly(async (isNewest) => {
  const [words, onlyMilestones] = [byId("search").value.trim(), byId("only-milestones").checked];
  const numbers = words ? await ask("/search", { words }, isNewest) : run.calls.map((_, index) => index + 1);
  if (!numbers) return;
  const found = numbers.map((number) => number - 1).filter((index) => !onlyMilestones || run.calls[index].milestones.length);
  byId("found").hidden = !words && !onlyMilestones && found.length > 0;
  byId("found").textContent = run.calls.length ? `${found.length.toLocaleString("en")} found` : "This record has no calls";
  list.list(found);
});

function moveTo(at, index = callAt(at)) {
  frame = byId("position").value = at;
  const isAnotherCall = index !== current;
  current = index;
  showAddress();
  if (!isAnotherCall) return;
  byId("calls").textContent = `${(index + 1).toLocaleString("en")} of ${run.calls.length.toLocaleString("en")}`;
  list.mark(index);
  showDetail();
}

function seek(at, index) {
  stop();
  moveTo(Math.max(0, Math.min(at, run.frames)), index);
  showFrame();
}

function goToCall(index) {
  if (run.calls[index]) seek(run.calls[index].first, index);
}

function followAddress() {
  const place = new URLSearchParams(location.hash.slice(1));
  byId("search").value = place.get("search") ?? "";
  byId("only-milestones").checked = place.has("milestones");
  byId("speed").value = place.get("speed") * REAL_TIME_STEP;
  byId("speed").value ||= REAL_TIME_STEP;
  const [number, at] = ["call", "frame"].map((name) => Number.parseInt(place.get(name), 10));
  const index = Math.min(Math.max(number || 1, 1), run.calls.length) - 1;
  const call = run.calls[index];
  if (Number.isNaN(at)) seek(call?.first ?? 0, index);
  else seek(at, number && call?.first <= at && at <= call.last ? index : undefined);
  showFound();
}

function stop() {
  playing = null;
  byId("play").textContent = "Play";
}

// At the very end there is nothing left to play, so it is the last call that plays again.
async function play() {
  if (frame >= run.frames) moveTo(run.calls.findLast((call) => call.first < run.frames)?.first ?? 0, current);
  const spell = (playing = {});
  byId("play").textContent = "Pause";
  const batchAfter = (at) => {
    const step = Number(byId("speed").value);
    const query = { start: Math.min(at + step, run.frames), step, count: BATCH, wait: false };
    return at < run.frames && ask("/film", query, () => playing === spell);
  };
  let shots = await batchAfter(frame);
  let due = performance.now();
  while (shots) {
    const following = batchAfter(shots.at(-1).frame);
    for (const shot of shots) {
      await pause(due - performance.now());
      if (playing !== spell) return;
      due = Math.max(due + (1000 * REAL_TIME_STEP) / run.fps, performance.now() - LATEST_MS);
      showShot(shot);
      moveTo(shot.frame);
    }
    shots = await following;
  }
  if (playing === spell) stop();
}

const KEYS = {
  " ": () => (playing ? stop() : play()),
  ArrowUp: () => goToCall(list.neighbour(-1)),
  ArrowDown: () => goToCall(list.neighbour(1)),
  ArrowLeft: (event) => seek(frame - (event.shiftKey ? Math.round(run.fps) : 1)),
  ArrowRight: (event) => seek(frame + (event.shiftKey ? Math.round(run.fps) : 1)),
  Home: () => seek(0),
  End: () => seek(run.frames),
  e: () => current >= 0 && seek(run.calls[current].last, current),
};

// The search box and the reply keep their own keys. Any other control does only if Tab led to it.
function ownsKey({ target, key }) {
  if (target.id === "detail") return ["ArrowUp", "ArrowDown", "Home", "End"].includes(key);
  const owners = key === " " ? "select, button, [type=checkbox]" : "select";
  return target.id === "search" || (tabbed && target.matches(owners));
}

function onKey(event) {
  tabbed ||= event.key === "Tab";
  if (event.target.id === "search" && event.key === "Enter" && !event.isComposing) {
    event.target.blur();
    goToCall(list.neighbour(1) ?? list.neighbour(-1));
  }
  if (!KEYS[event.key] || ownsKey(event) || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  KEYS[event.key](event);
}

function tick(call) {
  const made = Object.assign(element("i"), { title: call.milestones.join(", ") });
  made.style.left = `${(100 * call.last) / run.frames}%`;
  return made;
}

document.title = `${run.name} · gbrig replay`;
byId("name").textContent = run.name;
byId("title").textContent = run.title;
byId("assist").textContent = `· assist: ${run.assist}`;
byId("ticks").append(...run.calls.filter((call) => call.milestones.length).map(tick));
byId("position").max = run.frames;
byId("position").addEventListener("input", (event) => seek(Number(event.target.value)));
for (const id of ["search", "only-milestones"]) byId(id).addEventListener("input", showFound);
for (const id of ["search", "only-milestones", "speed"]) byId(id).addEventListener("input", showAddress);
for (const [id, key] of Object.entries({ play: " ", previous: "ArrowUp", next: "ArrowDown", ending: "e" })) {
  byId(id).addEventListener("click", KEYS[key]);
}
byId("log").addEventListener("click", (event) => {
  if (!event.target.hash || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  writeAddress(); // for Back
  history.pushState(null, "", location.hash);
  goToCall(new URLSearchParams(event.target.hash.slice(1)).get("call") - 1);
  writeAddress();
});
addEventListener("pointerdown", () => (tabbed = false));
addEventListener("keydown", onKey);
addEventListener("keyup", (event) => event.key === " " && !ownsKey(event) && event.preventDefault()); // or it clicks
addEventListener("hashchange", followAddress);
followAddress();
