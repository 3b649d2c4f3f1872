import { byId, element, follow, spaced } from "./feed.js";
import * as widgets from "./widgets.js";

function showGame(game, latest) {
  byId("title").textContent = widgets.gameTitle(game?.name);
  byId("place").textContent = spaced(game?.place ?? (game?.enemy ? "In battle" : ""));
  byId("money").textContent = game?.money?.toLocaleString("en") ?? "–";
  const badges = game?.badges ?? [];
  byId("badges").replaceChildren(
    ...badges.map(([name, won]) => element("li", won ? "won" : "", element("i"), element("span", "", name))),
  );
  const enemy = game?.enemy;
  byId("enemy").hidden = !enemy;
  if (enemy) {
    byId("enemy-name").textContent = [enemy.name, enemy.level && `Lv ${enemy.level}`].filter(Boolean).join("  ");
    widgets.fillBar(byId("enemy-bar"), enemy);
  }
  widgets.showSignal(game);
  widgets.showParty(latest);
}

function showControl(control) {
  widgets.showStatus(control);
  byId("question").hidden = !control.question;
  byId("question-text").textContent = control.question?.text ?? "";
  byId("tripwire").hidden = !control.tripwire;
  byId("tripwire-text").textContent = control.tripwire ?? "";
}

follow("stream", {
  picture: (url) => widgets.showPicture(url),
  pad: widgets.showPad,
  game: showGame,
  portraits: (_, latest) => widgets.showParty(latest),
  objective: widgets.showObjective,
  say: widgets.showSay,
  control: showControl,
  log(log) {
    widgets.showLog(log, false);
    byId("calls").textContent = log.calls.toLocaleString("en");
  },
  beat(beat) {
    byId("elapsed").textContent = widgets.clock(beat.seconds);
  },
});
