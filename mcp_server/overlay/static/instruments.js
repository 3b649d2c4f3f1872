// The operator view's drawings.

import { byId, decoder, element, spaced } from "./feed.js";
import { drawMarker, legendEntry } from "./widgets.js";

const style = getComputedStyle(document.documentElement);
const [LIME, BERRY, SKY, AMBER, NIGHT] = ["lime", "berry", "sky", "amber", "night"].map((name) =>
  style.getPropertyValue(`--${name}`),
);
const TILE = 40; // canvas pixels in the reading
const SQUARE = 2 * TILE;
const PLAYER_SQUARE = 4;
const SPRITE_RISE = TILE / 2; // the game draws people four pixels above their square
const TURNS = { right: 0, down: 0.25, left: 0.5, up: 0.75 };
const UNREAD = "░";
const GROUND = [
  ["ground", ".F", "#59628f"],
  ["walked", ",", "#8d97c9"],
  ["wall", "#=", "#2a3050"],
  ["grass", '"', "#3f8f5b"],
  ["water", "~", "#2f6fb5"],
  ["ledge", "v<>^", "#9a7550"],
  ["door", "DO", AMBER],
  ["obstacle", "TXSB", "#b07be0"],
  ["sign or person", "!Po", "#7fd8cf"],
];
const LONGEST_MAP_SIDE = 1200;

export const showCapture = decoder((image, capture) => {
  const canvas = byId("capture");
  [canvas.width, canvas.height] = [image?.width ?? 1, image?.height ?? 1];
  byId("capture-size").textContent = capture?.size.join(" × ") ?? "nothing captured";
  if (!image) return;
  const pen = canvas.getContext("2d");
  const scale = image.width / capture.size[0];
  canvas.classList.toggle("exact", scale === 1);
  pen.drawImage(image, 0, 0);
  if (!capture.game || scale === 1) return;
  Object.assign(pen, { strokeStyle: BERRY, lineWidth: 3 });
  pen.strokeRect(...capture.game.map((length) => length * scale));
});

export const showReading = decoder((image, reading) => {
  const pen = byId("reading").getContext("2d");
  pen.reset();
  Object.assign(pen, { fillStyle: NIGHT, imageSmoothingEnabled: false });
  pen.fillRect(0, 0, pen.canvas.width, pen.canvas.height);
  pen.globalAlpha = 0.28;
  if (image) pen.drawImage(image, 0, 0, pen.canvas.width, pen.canvas.height);
  pen.globalAlpha = 1;
  byId("reading-summary").textContent = reading ? summary(reading) : "";
  if (reading?.scene === "overworld") drawSurroundings(pen, reading);
  drawText(pen, reading?.text ?? []);
});

function summary({ scene, screen, player, places }) {
  const square = player?.x === undefined || player.y === undefined ? null : `${player.x}, ${player.y}`;
  const doubt = places?.length ? `${places.length} places fit` : null;
  return [spaced(screen ?? scene), square, doubt].filter(Boolean).join(" · ");
}

function drawSurroundings(pen, { walkable = [], npcs = [], player }) {
  walkable.forEach((cells, row) =>
    [...cells].forEach((cell, column) => {
      pen.fillStyle = { 1: `${LIME}44`, 0: `${NIGHT}77` }[cell] ?? `${AMBER}33`;
      pen.fillRect(column * SQUARE + 2, row * SQUARE + 2, SQUARE - 4, SQUARE - 4);
    }),
  );
  for (const npc of npcs) drawFigure(pen, npc, npc.kind === "person" ? SKY : AMBER);
  if (player) drawFigure(pen, { dx: 0, dy: 0, facing: player.facing }, BERRY);
}

function drawFigure(pen, { dx, dy, facing }, colour) {
  pen.save();
  pen.translate((PLAYER_SQUARE + dx + 0.5) * SQUARE, (PLAYER_SQUARE + dy + 0.5) * SQUARE - SPRITE_RISE);
  Object.assign(pen, { strokeStyle: colour, fillStyle: colour, lineWidth: 6 });
  pen.beginPath();
  pen.roundRect(-TILE, -TILE, SQUARE, SQUARE, 12);
  pen.stroke();
  if (facing) {
    pen.rotate(2 * Math.PI * TURNS[facing]);
    pen.fill(new Path2D(`M ${TILE} -16 l 22 16 l -22 16 z`));
  }
  pen.restore();
}

function drawText(pen, rows) {
  Object.assign(pen, { font: `bold ${TILE * 0.9}px ${style.getPropertyValue("--mono")}`, textAlign: "center", textBaseline: "middle" });
  rows.forEach((text, row) =>
    [...text].forEach((symbol, column) => {
      if (symbol === " " || symbol === UNREAD) return;
      pen.fillStyle = NIGHT;
      pen.fillRect(column * TILE, row * TILE, TILE, TILE);
      pen.fillStyle = "▶▷▼".includes(symbol) ? BERRY : LIME;
      pen.fillText(symbol, (column + 0.5) * TILE, (row + 0.55) * TILE, TILE);
    }),
  );
}

export function showMap(map) {
  const canvas = byId("map");
  const route = map?.steps ? ` · ${map.steps} steps to go` : "";
  byId("map-name").textContent = map ? spaced(map.name) + route : "no place known yet";
  const rows = map?.rows ?? ["?"];
  const side = Math.ceil(LONGEST_MAP_SIDE / Math.max(rows.length, rows[0].length));
  [canvas.width, canvas.height] = [rows[0].length * side, rows.length * side];
  const shown = GROUND.filter(([, symbols]) => [...symbols].some((symbol) => rows.join("").includes(symbol)));
  const keys = map ? [["you", "", BERRY], ["planned path", "", LIME], ...shown] : [];
  byId("legend").replaceChildren(...keys.map(([name, , colour]) => legendEntry(name, colour)));
  if (!map) return;
  const pen = canvas.getContext("2d");
  pen.scale(side, side);
  rows.forEach((symbols, y) =>
    [...symbols].forEach((symbol, x) => {
      pen.fillStyle = GROUND.find((kind) => kind[1].includes(symbol))?.[2] ?? "#10131f";
      pen.fillRect(x + 0.03, y + 0.03, 0.94, 0.94);
    }),
  );
  pen.translate(0.5, 0.5);
  drawPath(pen, map);
}

function drawPath(pen, { player, path, rows }) {
  Object.assign(pen, { strokeStyle: LIME, lineWidth: 0.35, lineCap: "round", lineJoin: "round" });
  const squares = [player, ...path];
  squares.forEach(([x, y], index) => {
    const [lastX, lastY] = squares[index - 1] ?? [Infinity, Infinity];
    if (Math.abs(x - lastX) + Math.abs(y - lastY) > 2) pen.moveTo(x, y); // a warp, where 2 is a ledge
    pen.lineTo(x, y);
  });
  if (path.length) pen.stroke();
  drawMarker(pen, ...player, Math.max(0.5, rows.length / 40, rows[0].length / 60));
}

export function showShadow(shadow) {
  byId("shadow").hidden = !shadow;
  if (!shadow) return;
  const total = (verdict) => Object.values(shadow.fields).reduce((sum, tally) => sum + tally[verdict], 0);
  const compared = total("agreed") + total("disagreed");
  byId("shadow-summary").textContent = `${total("disagreed")} of ${compared.toLocaleString("en")} differ`;
  const tally = ([name, { disagreed }]) => element("li", disagreed ? "bad" : "", `${spaced(name)} ${disagreed || "✓"}`);
  byId("tallies").replaceChildren(...Object.entries(shadow.fields).map(tally));
  const rows = shadow.recent.flatMap(({ frame, ...fields }) =>
    Object.entries(fields).map(([name, { vision, truth }]) => {
      const [where, seen, real] = firstDifference(vision, truth);
      const values = `\nvision ${JSON.stringify(seen)}\nRAM    ${JSON.stringify(real)}`;
      return element("li", "", `frame ${frame} `, element("b", "", name + where), values);
    }),
  );
  byId("disagreements").replaceChildren(...(rows.length ? rows : [element("li", "empty", "No disagreement so far")]));
}

function firstDifference(one, other, where = "") {
  const isNested = (value) => value !== null && typeof value === "object";
  const differs = (key) => JSON.stringify(one[key]) !== JSON.stringify(other[key]);
  const key = isNested(one) && isNested(other) ? Object.keys({ ...one, ...other }).find(differs) : undefined;
  return key === undefined ? [where, one ?? null, other ?? null] : firstDifference(one[key], other[key], `${where}.${key}`);
}
