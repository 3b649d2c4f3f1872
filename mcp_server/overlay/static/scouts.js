// A card for each scout: its screen, and what all the scouts have confirmed of the map that it is on.

import { byId, decoder, element, follow, spaced } from "./feed.js";

const INK = { ".": "#6cc6ff", "#": "#3b4370" };
const SCOUT_INK = "#ff5c8d";
const cards = [];

function addCard(number) {
  const screen = Object.assign(element("canvas"), { width: 160, height: 144 });
  const card = { place: element("span"), ground: element("canvas", "ground"), note: element("p") };
  card.show = decoder((image) => image && screen.getContext("2d").drawImage(image, 0, 0));
  const title = element("h2", "", `Scout ${number + 1}`, card.place);
  byId("scouts").append(element("li", "card", title, screen, card.ground, card.note));
  return card;
}

function drawGround(canvas, { rows, x, y }) {
  Object.assign(canvas, { width: rows[0].length, height: rows.length });
  const pen = canvas.getContext("2d");
  const dot = (ink, column, row) => Object.assign(pen, { fillStyle: ink }).fillRect(column, row, 1, 1);
  rows.forEach((cells, row) => [...cells].forEach((cell, column) => cell in INK && dot(INK[cell], column, row)));
  dot(SCOUT_INK, x, y);
}

follow("stream", {
  scouts(scouts) {
    scouts.forEach((scout, number) => {
      const card = (cards[number] ??= addCard(number));
      if (scout.picture) card.show(scout.picture);
      if (scout.rows) drawGround(card.ground, scout);
      card.place.textContent = scout.map ? `${spaced(scout.map)} ${scout.x},${scout.y}` : "starting";
      card.note.textContent = `${scout.squares} new squares in ${scout.minutes} min${scout.ending ? `: ${scout.ending}` : ""}`;
    });
  },
  totals(totals) {
    for (const [name, count] of Object.entries(totals)) byId(name).textContent = count;
  },
  contradictions(lines) {
    byId("contradictions").replaceChildren(...lines.map((line) => element("li", "", line)));
  },
  beat() {},
});
