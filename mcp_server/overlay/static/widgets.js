// The panels that several views have.

import { byId, decoder, element, spaced } from "./feed.js";

const MODES = { agent: "Agent playing", paused: "Paused", person: "Person playing", stopped: "Stopped" };
const OUTCOMES = { done: "", looked: "", no_effect: "no effect", error: "refused", running: "" };
export const NEEDS_TOKEN = "The server wants its token. Open the link that it printed, or add ?token=TOKEN to this address.";

export const TROUBLES = { hung: "Emulator hung", unsaved: "Game not saved" };

export const isHung = (control) => Boolean(control?.troubles.includes("hung"));

export const showPicture = decoder((image) => {
  const canvas = byId("picture");
  const pen = canvas.getContext("2d");
  pen.fillRect(0, 0, canvas.width, canvas.height);
  if (image) pen.drawImage(image, 0, 0);
});

export function showPad(held) {
  for (const key of document.querySelectorAll("[data-button]")) {
    key.classList.toggle("held", held.includes(key.dataset.button));
  }
}

function statusOf(control) {
  if (isHung(control)) return ["hung", TROUBLES.hung];
  if (control.mode !== "agent") return [control.mode, MODES[control.mode]];
  if (control.held) return ["held", "Held for a person"];
  if (control.question) return ["asking", "Asking a person"];
  return [control.tripwire ? "tripped" : "agent", control.client ? MODES.agent : "Agent idle"];
}

export function setStatus(status, words) {
  byId("status").dataset.status = status;
  byId("status").textContent = words;
}

export function showStatus(control) {
  document.body.dataset.mode = control.mode;
  setStatus(...statusOf(control));
}

export function showSignal({ game, control }) {
  const signal = game === null ? "Switched off" : game?.signal === false ? "No signal" : "";
  byId("curtain").textContent = isHung(control) ? TROUBLES.hung : signal;
}

export function showLoss(refused) {
  setStatus("lost", refused ? "Token needed" : "No connection");
  byId("curtain").textContent = refused ? NEEDS_TOKEN : "Reconnecting…";
  showPad([]);
}

export function showSay(text) {
  const say = byId("say");
  say.textContent = text ?? "Nothing said yet";
  say.classList.toggle("empty", !text);
  say.scrollTop = 0;
  say.animate([{ opacity: 0, translate: "0 0.8rem" }, {}], 300);
}

export function showObjective(objective) {
  byId("objective").textContent = objective?.text ?? "None set";
  byId("objective").classList.toggle("empty", !objective);
  byId("progress").textContent = spaced(objective?.progress ?? "");
}

export function showLog({ lines }, withReasons) {
  const row = (line) => logRow(line, new Date(line.at * 1000).toTimeString().slice(0, 8), withReasons);
  byId("log").replaceChildren(...(lines.length ? lines.map(row) : [element("li", "empty", "No calls yet")]));
}

export function logRow(line, stamp, withReason) {
  return element(
    "li",
    line.outcome ?? "event",
    element("time", "", stamp),
    element("i", "dot"),
    element("b", "", spaced(line.tool)),
    element("span", "phrase", line.phrase),
    line.times && element("span", "times", `×${line.times}`),
    element("em", "", OUTCOMES[line.outcome] ?? line.outcome),
    withReason && line.reason ? element("p", "reason", line.reason) : null,
  );
}

export function drawMarker(pen, x, y, radius) {
  Object.assign(pen, { fillStyle: "#ff5c8d", strokeStyle: "#fff", lineWidth: radius / 3 });
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
  pen.stroke();
}

export function legendEntry(name, colour) {
  const swatch = element("i");
  swatch.style.background = colour;
  return element("li", "", swatch, name);
}

export function clock(seconds) {
  const two = (count) => String(Math.floor(count)).padStart(2, "0");
  return `${Math.floor(seconds / 3600)}:${two((seconds / 60) % 60)}:${two(seconds % 60)}`;
}
