// The operator's token, the buttons that need it, and playing by keyboard or touch.

import { byId } from "./feed.js";

const KEYS = {
  arrowup: "up", arrowdown: "down", arrowleft: "left", arrowright: "right",
  x: "a", z: "b", enter: "start", backspace: "select",
};
const OPPOSITE = { up: "down", down: "up", left: "right", right: "left" };
const PRESENCE_MS = 5000;
const REPEAT_MS = 400; // the server lets go after 1.5 s without a word
const REFUSAL_MS = 5000;

// Not a cookie, which would also go to any other port of this host.
if (location.hash) sessionStorage.operatorToken = location.hash.slice(1);

let control = {};
let locked = true;
let refusalTimer;
const pressed = new Map(); // from each key or finger to its button, oldest first
let sending = Promise.resolve();

function post(action, body = {}) {
  const headers = { "Content-Type": "application/json" };
  const token = sessionStorage.operatorToken;
  if (token && (action !== "stop" || !locked)) headers.Authorization = `Bearer ${encodeURI(token)}`;
  return fetch(`/controls/${action}`, { method: "POST", headers, body: JSON.stringify(body) });
}

async function command(action, body) {
  try {
    const response = await post(action, body);
    if (!response.ok) refuse((await response.json()).detail);
    return response.ok;
  } catch {
    refuse("The server did not answer.");
    return false;
  }
}

function refuse(reason) {
  byId("refusal").textContent = reason;
  byId("refusal").hidden = false;
  clearTimeout(refusalTimer);
  refusalTimer = setTimeout(() => (byId("refusal").hidden = true), REFUSAL_MS);
}

async function callIn() {
  const response = sessionStorage.operatorToken ? await post("presence").catch(() => null) : { status: 401 };
  if (![200, 401, 403].includes(response?.status)) return;
  locked = !response.ok;
  byId("unlock").hidden = !locked;
  for (const part of document.querySelectorAll("[data-needs-token]")) part.disabled = locked;
  showButtons();
}

function showButtons() {
  byId("pause").textContent = ["paused", "stopped"].includes(control.mode) ? "Resume" : "Pause";
  byId("take").textContent = control.mode === "person" ? "Hand back" : "Take over";
}

export function showControls(news) {
  if (news.question?.id !== control.question?.id) byId("answer").value = "";
  control = news;
  if (control.mode !== "person") pressed.clear();
  showButtons();
  byId("client").textContent = control.client ? `${control.client} has the pad` : "";
  byId("question").hidden = !control.question;
  byId("question-text").textContent = control.question?.text ?? "";
  byId("tripwire").hidden = !control.tripwire;
  byId("tripwire-title").textContent = `Tripwire: talk of editing the game${control.held ? ". Acting waits for you" : ""}`;
  byId("tripwire-text").textContent = control.tripwire ?? "";
  byId("edits").hidden = !control.edits.length;
  byId("edits-text").textContent = control.edits.at(-1) ?? "";
  document.title = `${control.question || control.tripwire ? "● " : ""}gbrig operator`;
}

const isPlaying = () => control.mode === "person" && !locked;

function sendPad() {
  const held = new Set();
  for (const button of pressed.values()) held.add(button).delete(OPPOSITE[button]);
  sending = sending.then(() => isPlaying() && command("pad", { buttons: [...held] })); // one at a time keeps the order
}

function press(source, button) {
  if (!isPlaying() || pressed.has(source)) return;
  pressed.set(source, button);
  sendPad();
}

function release(source) {
  if (pressed.delete(source)) sendPad();
}

function onClick(id, act) {
  byId(id).addEventListener("click", (event) => {
    event.target.blur(); // else Enter, which is Start, would click it again
    act();
  });
}

function onSubmit(id, act) {
  byId(id).addEventListener("submit", (event) => {
    event.preventDefault();
    act();
  });
}

onClick("stop", () => command("stop"));
onClick("pause", () => command("mode", { mode: ["paused", "stopped"].includes(control.mode) ? "agent" : "paused" }));
onClick("take", () => command("mode", { mode: control.mode === "person" ? "agent" : "person" }));
onClick("clear", () => command("clear-tripwire"));
onSubmit("question", () => command("answer", { question: control.question.id, text: byId("answer").value }));
onSubmit("unlock", async () => {
  sessionStorage.operatorToken = byId("token").value.trim();
  byId("token").value = "";
  await callIn();
  if (locked) refuse("That is not the operator's token.");
});

addEventListener("keydown", (event) => {
  if (event.key === "Escape") return command("stop");
  const button = KEYS[event.key?.toLowerCase()];
  if (!button || !isPlaying() || event.target.matches("input") || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  press(event.code, button);
});
addEventListener("keyup", (event) => release(event.code));
addEventListener("blur", () => [...pressed.keys()].forEach(release));

for (const key of document.querySelectorAll("[data-button]")) {
  key.tabIndex = -1;
  key.addEventListener("pointerdown", (event) => {
    key.setPointerCapture(event.pointerId);
    press(event.pointerId, key.dataset.button);
  });
  key.addEventListener("lostpointercapture", (event) => release(event.pointerId));
  key.addEventListener("contextmenu", (event) => event.preventDefault());
}

setInterval(() => pressed.size && sendPad(), REPEAT_MS);
setInterval(callIn, PRESENCE_MS);
callIn();
