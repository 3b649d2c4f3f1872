// Pokémon's panels: the party in both views, and the enemy, the money, the time and the badges on the stream.

import { byId, element } from "/static/feed.js";

const PARTY_SIZE = 6;
const ICON_PIXELS = 16;

const PANELS = {
  stream: [
    [".where", "beforeend", `<div id="enemy" hidden><small>vs</small><b id="enemy-name"></b><div id="enemy-bar" class="bar"><i></i></div></div>`],
    [".where", "beforeend", `<small id="game-time"></small>`],
    [".way", "beforebegin", `<ol id="party" aria-label="Party" hidden></ol>`],
    [".way", "beforebegin", `<p id="party-note" class="unseen">Party not seen yet</p>`],
    [".figures", "beforeend", `<div><small>Money</small><b id="money">?</b></div>`],
    [".trophies", "beforeend", `<ol id="badges" aria-label="Badges"></ol>`],
  ],
  operator: [
    [".chart", "afterend", `<section class="card team"><h2>Party</h2><p id="party-note" class="empty">Not seen yet</p><ol id="party"></ol></section>`],
  ],
};

export function mount(view) {
  return PANELS[view].map(([selector, where, markup]) => {
    const panel = document.createRange().createContextualFragment(markup).firstElementChild;
    return document.querySelector(selector).insertAdjacentElement(where, panel);
  });
}

export function show(view, { game, portraits }) {
  showParty(game, portraits);
  if (view !== "stream") return;
  byId("money").textContent = game?.money?.toLocaleString("en") ?? "?";
  byId("game-time").textContent = game?.enemy ? "" : [game?.weekday, game?.time_of_day].filter(Boolean).join(" ");
  showBadges(game);
  showEnemy(game?.enemy);
}

function showBadges(game) {
  const badge = ([name, won]) => element("li", won ? "won" : "", element("i"), element("span", "", name));
  const badges = game?.unseen.includes("badges") ? [element("li", "unseen", "Badges not seen yet")] : game?.badges.map(badge);
  byId("badges").replaceChildren(...(badges ?? []));
}

function showEnemy(enemy) {
  byId("enemy").hidden = !enemy;
  if (!enemy) return;
  byId("place").textContent ||= "In battle";
  byId("enemy-name").textContent = [enemy.name, enemy.level && `Lv ${enemy.level}`].filter(Boolean).join("  ");
  fillBar(byId("enemy-bar"), enemy);
}

// The cards stay and only their contents change, so that a bar slides to its new length.
function showParty(game, portraits) {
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
  part("species").textContent = [member.species !== name && member.species, member.held_item].filter(Boolean).join(" · ");
  part("ailment").textContent = member.status ?? "";
  part("hp").textContent = member.max_hp && member.hp !== undefined ? `${member.hp} / ${member.max_hp}` : "";
  card.classList.toggle("fainted", member.hp === 0);
  fillBar(part("bar"), member);
}

function fillBar(bar, member) {
  const share = member.max_hp && member.hp !== undefined ? member.hp / member.max_hp : member.hp_fraction;
  bar.dataset.health = share > 0.5 ? "good" : share > 0.2 ? "hurt" : "low";
  bar.firstElementChild.style.width = `${100 * (share ?? 0)}%`;
}
