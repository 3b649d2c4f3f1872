import { showControls } from "./controls.js";
import { byId, follow } from "./feed.js";
import * as instruments from "./instruments.js";
import * as widgets from "./widgets.js";

const showReading = (_, latest) => instruments.showReading(latest.picture, latest.reading);

follow("operator", {
  picture(url, latest) {
    widgets.showPicture(url);
    showReading(url, latest);
  },
  reading: showReading,
  pad: widgets.showPad,
  game(game, latest) {
    widgets.showSignal(game);
    widgets.showParty(latest);
  },
  portraits: (_, latest) => widgets.showParty(latest),
  objective: widgets.showObjective,
  say: widgets.showSay,
  control(control) {
    widgets.showStatus(control);
    showControls(control);
  },
  log(log) {
    widgets.showLog(log, true);
    byId("calls").textContent = `${log.calls.toLocaleString("en")} calls`;
  },
  capture: (capture) => instruments.showCapture(capture?.url, capture),
  map: instruments.showMap,
  rig: (rig, latest) => instruments.showRig(rig, latest.beat),
  beat: (beat, latest) => instruments.showRig(latest.rig, beat),
  shadow: instruments.showShadow,
});
