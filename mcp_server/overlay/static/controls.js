// The operator's token, and the buttons that need it.

import { byId, pause } from "./feed.js";
import { listenToPad } from "./pad.js";

const PRESENCE_MS = 5000;
const REFUSAL_MS = 5000;
const PATIENCE_MS = 4000; // for any reply
const STOP_AGAIN_MS = 500;
const STOP_IS_LATE = "Stop has not arrived, and is being sent again. If it cannot wait, switch the console off.";

let control = {};
let locked = true;
let stopping = null; // a token of the stop that is under way
let answered = null; // the id of the question whose answer has been sent
let refusalTimer;

function post(action, body = {}) {
  const headers = { "Content-Type": "application/json" };
  const token = sessionStorage.operatorToken;
  if (token && (action !== "stop" || !locked)) headers.Authorization = `Bearer ${encodeURI(token)}`;
  const request = { method: "POST", headers, body: JSON.stringify(body), signal: AbortSignal.timeout(PATIENCE_MS) };
  return fetch(`/controls/${action}`, request).catch(() => null);
}

async function command(action, body) {
  const response = await post(action, body);
  if (!response?.ok) refuse((await response?.json().catch(() => null))?.detail ?? "The server did not answer.");
  return Boolean(response?.ok);
}

function showRefusal(reason) {
  clearTimeout(refusalTimer);
  byId("refusal").textContent = reason;
  byId("refusal").hidden = !reason;
}

function refuse(reason) {
  if (stopping) return;
  showRefusal(reason);
  refusalTimer = setTimeout(showRefusal, REFUSAL_MS, "");
}

async function stop() {
  const attempt = (stopping = {});
  while (!(await post("stop"))?.ok && stopping === attempt) {
    showRefusal(STOP_IS_LATE);
    await pause(STOP_AGAIN_MS);
    if (stopping !== attempt) return;
  }
  if (stopping !== attempt) return;
  stopping = null;
  showRefusal("");
}

// The operator's later word outranks a stop that is still being sent, but only once it has arrived.
async function setMode(mode) {
  const earlier = stopping;
  if ((await command("mode", { mode })) && earlier && stopping === earlier) {
    stopping = null;
    showRefusal("");
  }
}

async function callIn() {
  const token = sessionStorage.operatorToken;
  const response = token ? await post("presence") : { status: 401 };
  if (![200, 401, 403].includes(response?.status) || token !== sessionStorage.operatorToken) return;
  locked = !response.ok;
  byId("unlock").hidden = !locked;
  for (const part of document.querySelectorAll("[data-needs-token]")) part.disabled = locked;
  return !locked;
}

// Not a cookie, which would also go to any other port of this host.
async function unlock(token) {
  sessionStorage.operatorToken = token;
  if ((await callIn()) === false) refuse("That is not the operator's token.");
}

function takeTokenFromLink() {
  const token = location.hash.slice(1);
  history.replaceState(null, "", location.pathname);
  return token ? unlock(token) : callIn();
}

const isHalted = () => ["paused", "stopped"].includes(control.mode);

export function showControls(news) {
  control = news;
  byId("pause").textContent = isHalted() ? "Resume" : "Pause";
  byId("take").textContent = control.mode === "person" ? "Hand back" : "Take over";
  const holder = control.mode === "person" ? "A person" : control.mode === "agent" && !control.held && control.client;
  byId("client").textContent = holder ? `${holder} has the pad` : "";
}

async function answer() {
  const question = control.question?.id;
  if (!question || question === answered) return;
  answered = question;
  if (await command("answer", { question, text: byId("answer").value })) byId("answer").value = "";
  else answered = null;
}

function onClick(id, act) {
  byId(id).addEventListener("click", (event) => {
    event.target.blur(); // so that Enter is Start again
    if (event.detail < 2 || id === "stop") act(); // the second half of a double click would undo the first
  });
}

function onSubmit(id, act) {
  byId(id).addEventListener("submit", (event) => {
    event.preventDefault();
    act();
  });
}

onClick("stop", stop);
onClick("pause", () => setMode(isHalted() ? "agent" : "paused"));
onClick("take", () => setMode(control.mode === "person" ? "agent" : "person"));
onClick("clear", () => command("clear-tripwire", { sentences: control.sentences }));
onSubmit("question", answer);
onSubmit("unlock", () => {
  unlock(byId("token").value.trim());
  byId("token").value = "";
});

// In a text box, Esc closes a list of suggestions or an input method.
addEventListener("keydown", (event) => event.key === "Escape" && !event.repeat && !event.target.matches("input") && stop());
addEventListener("hashchange", takeTokenFromLink);
listenToPad(() => control.mode === "person" && !locked, (buttons) => command("pad", { buttons }));
setInterval(callIn, PRESENCE_MS);
takeTokenFromLink();
