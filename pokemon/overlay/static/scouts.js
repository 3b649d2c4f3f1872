// A card for each scout: its screen, and what all the scouts have confirmed of the map that it is on.

import { byId, counted, decoder, element, follow, spaced } from "./feed.js";
import { NEEDS_TOKEN, drawMarker, legendEntry, setStatus } from "./widgets.js";

const GROUND = { ".": ["walked", "#6cc6ff"], "#": ["wall, pushed against", "#6a74ad"], " ": ["not confirmed", "#1f2440"] };
const MARKER_PX = 6; // its radius on the page, however large the map
const cards = [];
let hasFinished = false;

function addCard(number) {
  const screen = Object.assign(element("canvas", "view"), { width: 160, height: 144 });
  const card = { state: element("span", "status"), ground: element("canvas", "ground"), note: element("p") };
  card.show = decoder((image) => {
    const pen = Object.assign(screen.getContext("2d"), { fillStyle: "#98a0c3", font: "14px sans-serif", textAlign: "center" });
    pen.clearRect(0, 0, screen.width, screen.height);
    if (image) pen.drawImage(image, 0, 0);
    else pen.fillText("No picture", screen.width / 2, screen.height / 2);
  });
  const title = element("h2", "", `Scout ${number + 1}`, card.state);
  byId("scouts").append(element("li", "card", title, screen, card.ground, card.note));
  new ResizeObserver(() => card.scout?.rows && drawGround(card.ground, card.scout)).observe(screen);
  return card;
}

function drawGround(canvas, { rows, x, y }) {
  const { clientWidth: width, clientHeight: height } = canvas;
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  const side = Math.min((width - 2 * MARKER_PX) / rows[0].length, (height - 2 * MARKER_PX) / rows.length);
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.translate((width - side * rows[0].length) / 2, (height - side * rows.length) / 2);
  rows.forEach((cells, row) =>
    [...cells].forEach((cell, column) => {
      pen.fillStyle = GROUND[cell][1];
      pen.fillRect(column * side, row * side, side + 0.5, side + 0.5);
    }),
  );
  drawMarker(pen, (x + 0.5) * side, (y + 0.5) * side, Math.max(MARKER_PX, side / 2));
}

function showScout(scout, number) {
  const card = (cards[number] ??= addCard(number));
  card.scout = scout;
  card.show(scout.picture);
  if (scout.rows) drawGround(card.ground, scout);
  else card.ground.width = 0;
  card.state.textContent = card.state.dataset.status = scout.state;
  const place = scout.map && `${spaced(scout.map)} ${scout.x},${scout.y}`;
  const why = scout.state === "waiting" ? "the others hold all the ground that is left" : scout.ending;
  card.note.textContent = [place, `${counted(scout.squares, "new square")} in ${scout.minutes} min`, why].filter(Boolean).join(" · ");
}

function showStatus({ scouts = [], finished }) {
  const count = (state) => scouts.filter((scout) => scout.state === state).length;
  const ending = count("called back") ? "Called back" : "Finished";
  const words = finished ? ending : `${count("walking")} of ${scouts.length} walking`;
  if (count("crashed")) setStatus("crashed", `${words}, ${count("crashed")} crashed`);
  else setStatus(finished ? "done" : "walking", words);
  byId("refusal").hidden = true;
}

const panels = {
  scouts(scouts, latest) {
    for (const card of cards.splice(scouts.length)) card.note.parentElement.remove(); // an earlier run had more
    scouts.forEach(showScout);
    showStatus(latest);
  },
  totals(totals) {
    for (const [name, count] of Object.entries(totals)) byId(name).textContent = count.toLocaleString("en");
  },
  contradictions(lines) {
    byId("count").textContent = lines.length || "";
    const rows = lines.map((line) => element("li", "", line));
    byId("contradictions").replaceChildren(...(rows.length ? rows : [element("li", "empty", "Nowhere so far")]));
  },
  finished(finished, latest) {
    hasFinished = finished;
    showStatus(latest);
  },
  beat() {},
};

// The server goes when its run has finished. The result stays, and the page waits for the next run.
follow("stream", panels, (refused) => {
  if (hasFinished && !refused) {
    document.body.dataset.link = "live";
    return;
  }
  setStatus("lost", refused ? "Token needed" : "No connection");
  Object.assign(byId("refusal"), { textContent: NEEDS_TOKEN, hidden: !refused });
});
byId("legend").append(legendEntry("scout", "#ff5c8d"), ...Object.values(GROUND).map((entry) => legendEntry(...entry)));
