// The panels that several views have.

import { byId, decoder, element, spaced } from "./feed.js";

const PARTY_SIZE = 6;
const ICON_PIXELS = 16;
const MODES = { agent: "Agent playing", paused: "Paused", person: "Person playing", stopped: "Stopped" };
const OUTCOMES = { done: "", looked: "", no_effect: "no effect", error: "refused", running: "" };
export const NEEDS_TOKEN = "The server wants its token. Open the link that it printed, or add ?token=TOKEN to this address.";
const POKEMON = /^(red|blue|green|yellow|gold|silver|crystal)(?:-(de|fr|es|it|jp))?$/;
const LANGUAGES = { de: "German", fr: "French", es: "Spanish", it: "Italian", jp: "Japanese" };

export const TROUBLES = { hung: "Emulator hung", unsaved: "Game not saved" };

export const isHung = (control) => Boolean(control?.troubles.includes("hung"));

export function gameTitle(name) {
  if (!name) return "Game Boy";
  if (name === "practice") return "Practice cartridge";
  const capitals = (words) => words.replace(/[-_]/g, " ").replace(/(^| )./g, (letter) => letter.toUpperCase());
  const [, colour, language] = POKEMON.exec(name) ?? [];
  return colour ? `Pokémon ${capitals(colour)}${language ? ` (${LANGUAGES[language]})` : ""}` : capitals(name);
}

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

// The cards stay and only their contents change, so that a bar slides to its new length.
export function showParty({ game, portraits }) {
  const list = byId("party");
  while (list.children.length < PARTY_SIZE) list.append(memberCard());
  const party = game?.party ?? [];
  const unseen = !game || game.unseen.includes("party");
  list.hidden = unseen;
  byId("party-note").hidden = !unseen;
  const fighting = party.findIndex((member) => member.name === game.fighter);
  [...list.children].forEach((card, slot) => {
    fillCard(card, party[slot], portraits?.[slot]);
    card.classList.toggle("fighting", Boolean(game?.fighter) && slot === fighting);
  });
}

function memberCard() {
  return element(
    "li",
    "member",
    element("div", "portrait", element("img"), element("span", "initial")),
    element("b", "name"),
    element("span", "level"),
    element("div", "bar", element("i")),
    element("span", "about", element("span", "ailment"), element("span", "species")),
    element("span", "hp"),
  );
}

function fillCard(card, member, portrait) {
  card.classList.toggle("vacant", !member);
  if (!member) return;
  const part = (name) => card.querySelector(`.${name}`);
  const name = member.name ?? member.species ?? "?";
  const image = card.querySelector("img");
  image.alt = "";
  image.hidden = !portrait;
  image.onload = () => image.classList.toggle("icon", image.naturalWidth === ICON_PIXELS);
  if (portrait && image.src !== portrait) image.src = portrait;
  part("initial").textContent = portrait ? "" : [...name][0];
  part("name").textContent = name;
  part("level").textContent = member.level ? `Lv ${member.level}` : "";
  part("species").textContent = member.species && member.species !== name ? member.species : "";
  part("ailment").textContent = member.status ?? "";
  part("hp").textContent = member.max_hp && member.hp !== undefined ? `${member.hp} / ${member.max_hp}` : "";
  card.classList.toggle("fainted", member.hp === 0);
  fillBar(part("bar"), member);
}

export function fillBar(bar, member) {
  const share = member.max_hp && member.hp !== undefined ? member.hp / member.max_hp : member.hp_fraction;
  bar.dataset.health = share > 0.5 ? "good" : share > 0.2 ? "hurt" : "low";
  bar.firstElementChild.style.width = `${100 * (share ?? 0)}%`;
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
