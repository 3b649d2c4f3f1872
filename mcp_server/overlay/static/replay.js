// Steps through a recorded run. The server draws any frame that is asked for, and the page keeps its own place.

import { byId, element, spaced } from "./feed.js";
import * as widgets from "./widgets.js";

const BATCH = 15; // pictures in one request
const SHOWN_CALLS = 400; // a week's run has more than a page can hold
const SEEK_GAP_MS = 110; // keeps a held key within the server's rate limit
const SLOW_MS = 300;

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const run = await fetchJson("/run");
let frame = 0;
let current = -1; // the call in view
let firstListed = null;
let playing = null; // a token of the present spell of playing
let wanted = null; // where to go once the request under way has ended
let seeking = false;
let detailed = -1; // the call whose arguments and reply are shown

async function fetchJson(path) {
  const slow = setTimeout(() => (byId("curtain").textContent = "Seeking…"), SLOW_MS);
  try {
    const response = await fetch(path);
    const body = await response.json();
    if (!response.ok) throw new Error(body.detail);
    byId("curtain").textContent = "";
    return body;
  } catch (error) {
    byId("curtain").textContent = error instanceof TypeError ? "The server did not answer" : error.message;
    return null;
  } finally {
    clearTimeout(slow);
  }
}

const callAt = (at) => (at >= run.frames ? run.calls.length - 1 : run.calls.findLastIndex((call) => call.first < at));

function showShot(shot) {
  widgets.showPicture(shot.picture);
  widgets.showPad(shot.pad);
  byId("time").textContent = `${widgets.clock(shot.frame / run.fps)} of ${widgets.clock(run.frames / run.fps)}`;
  byId("frame").textContent = `frame ${shot.frame.toLocaleString("en")}`;
}

function moveTo(at, index = callAt(at)) {
  frame = byId("position").value = at;
  current = index;
  const margin = SHOWN_CALLS / 4;
  const first = Math.max(0, margin * (Math.floor(index / margin) - 1));
  if (first !== firstListed) listCalls((firstListed = first));
  const [log, row] = [byId("log"), byId("log").children[index - first]];
  if (row?.ariaCurrent) return;
  log.querySelector("[aria-current]")?.removeAttribute("aria-current");
  byId("calls").textContent = `${index + 1} of ${run.calls.length.toLocaleString("en")}`;
  if (!row) return;
  row.ariaCurrent = "step";
  const top = row.offsetTop - log.scrollTop;
  if (top < 0 || top + row.offsetHeight > log.clientHeight) log.scrollTop = row.offsetTop - log.clientHeight / 2;
}

function listCalls(first) {
  const row = (call, place) => {
    const made = widgets.logRow(call, String(first + place + 1), false);
    made.addEventListener("click", () => goToCall(first + place));
    return made;
  };
  const rows = run.calls.slice(first, first + SHOWN_CALLS).map(row);
  byId("log").replaceChildren(...(rows.length ? rows : [element("li", "empty", "This record has no calls")]));
}

async function showDetail() {
  if (detailed === current) return;
  const index = (detailed = current);
  const call = index < 0 ? null : await fetchJson(`/calls/${index + 1}`);
  if (index !== detailed) return;
  byId("tool").textContent = call ? spaced(call.tool) : "No call yet";
  byId("took").textContent = call ? `${call.seconds.toFixed(2)} s` : "";
  for (const part of ["arguments", "content"]) byId(part).textContent = call ? JSON.stringify(call[part], null, 2) : "";
}

async function seek(at, index) {
  stop();
  wanted = Math.max(0, Math.min(at, run.frames));
  moveTo(wanted, index);
  if (seeking) return;
  seeking = true;
  while (wanted !== null) {
    const start = wanted;
    wanted = null;
    const [shots] = await Promise.all([fetchJson(`/film?start=${start}`), showDetail()]);
    if (shots && !playing) showShot(shots[0]);
    await pause(SEEK_GAP_MS);
  }
  seeking = false;
}

function goToCall(index) {
  if (index < 0) seek(0, -1);
  else if (index < run.calls.length) seek(run.calls[index].last, index);
}

function stop() {
  playing = null;
  byId("play").textContent = "Play";
}

async function play() {
  const spell = (playing = {});
  byId("play").textContent = "Pause";
  const batchAfter = (at) => {
    const step = Number(byId("speed").value);
    return at < run.frames && fetchJson(`/film?start=${Math.min(at + step, run.frames)}&step=${step}&count=${BATCH}`);
  };
  let shots = await batchAfter(frame < run.frames ? frame : 0);
  let due = performance.now();
  while (shots && playing === spell) {
    const following = batchAfter(shots.at(-1).frame);
    for (const shot of shots) {
      await pause(due - performance.now());
      if (playing !== spell) return showDetail();
      due = Math.max(due + 2000 / run.fps, performance.now() - SLOW_MS);
      showShot(shot);
      moveTo(shot.frame);
    }
    showDetail();
    shots = await following;
  }
  if (playing === spell) stop();
}

const toggle = () => (playing ? stop() : play());
const KEYS = {
  " ": toggle,
  ArrowUp: () => goToCall(current - 1),
  ArrowDown: () => goToCall(current + 1),
  ArrowLeft: (event) => seek(frame - (event.shiftKey ? Math.round(run.fps) : 1)),
  ArrowRight: (event) => seek(frame + (event.shiftKey ? Math.round(run.fps) : 1)),
  Home: () => seek(0),
  End: () => seek(run.frames),
};

if (run) {
  history.replaceState(null, "", location.pathname); // drops the token
  byId("title").textContent = widgets.gameTitle(run.game);
  byId("position").max = run.frames;
  byId("position").addEventListener("input", (event) => seek(Number(event.target.value)));
  byId("play").addEventListener("click", toggle);
  byId("previous").addEventListener("click", KEYS.ArrowUp);
  byId("next").addEventListener("click", KEYS.ArrowDown);
  addEventListener("keydown", (event) => {
    const ownsKey = event.target.matches("select") || (event.key === " " && event.target.matches("button"));
    if (!KEYS[event.key] || ownsKey || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    KEYS[event.key](event);
  });
  if (run.calls.length) goToCall(0);
  else seek(0);
}
