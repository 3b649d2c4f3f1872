// The panels that several views have.

import { byId, decoder, element, spaced } from "./feed.js";

const PARTY_SIZE = 6;
const ICON_PIXELS = 16;
const MODES = { agent: "Agent playing", paused: "Paused", person: "Person playing", stopped: "Stopped" };
const OUTCOMES = { done: "", looked: "", no_effect: "no effect", error: "refused", running: "" };
const TITLES = { red: "Pokémon Red", blue: "Pokémon Blue", "red-jp": "Pocket Monsters Red", practice: "Practice cartridge" };

export const gameTitle = (name) => TITLES[name] ?? name ?? "Game Boy";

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

export function showStatus(control) {
  const status = control.mode !== "agent" ? control.mode : control.held ? "held" : control.question ? "asking" : "agent";
  const words = { ...MODES, held: "Held for a person", asking: "Asking a person" }[status];
  document.body.dataset.mode = control.mode;
  byId("status").dataset.status = status;
  byId("status").textContent = status === "agent" && !control.client ? "Agent idle" : words;
}

export function showSignal(game) {
  byId("curtain").textContent = !game ? "Switched off" : game.signal ? "" : "No signal";
}

export function showSay(text) {
  const say = byId("say");
  say.textContent = text ?? "Nothing said yet";
  say.className = !text ? "empty" : text.length > 320 ? "longest" : text.length > 150 ? "long" : "";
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

export function clock(seconds) {
  const two = (count) => String(Math.floor(count)).padStart(2, "0");
  return `${Math.floor(seconds / 3600)}:${two((seconds / 60) % 60)}:${two(seconds % 60)}`;
}
