import { showControls } from "./controls.js";
import { byId, counted, follow } from "./feed.js";
import * as instruments from "./instruments.js";
import { showFlags, showNotices } from "./notices.js";
import { showOwnPanels } from "./plugin.js";
import { showRig } from "./rig.js";
import * as widgets from "./widgets.js";

const showReading = (_, latest) => instruments.showReading(latest.picture, latest.reading);

const panels = {
  picture(url, latest) {
    widgets.showPicture(url);
    showReading(url, latest);
  },
  reading: showReading,
  pad: widgets.showPad,
  game(_, latest) {
    widgets.showSignal(latest);
    showOwnPanels(latest);
  },
  portraits: (_, latest) => showOwnPanels(latest),
  objective: widgets.showObjective,
  say: widgets.showSay,
  control(control, latest) {
    widgets.showStatus(control);
    widgets.showSignal(latest);
    showControls(control);
    showNotices(latest);
    showHealth(latest.rig, latest);
  },
  notices: (_, latest) => showNotices(latest),
  log(log) {
    widgets.showLog(log, true);
    byId("calls").textContent = counted(log.calls, "call");
  },
  capture: (capture) => instruments.showCapture(capture?.url, capture),
  map: instruments.showMap,
  rig: showHealth,
  beat: (beat) => (byId("viewers").textContent = counted(beat.viewers, "viewer")),
  shadow: instruments.showShadow,
};

function showHealth(rig, latest) {
  if (widgets.isHung(latest.control)) showRig(null, "The emulator hangs");
  else showRig(rig, rig === null ? "The game is switched off" : "Not known yet");
  showFlags(latest);
}

follow("operator", panels, (refused) => {
  widgets.showLoss(refused);
  showRig(null, "Not known: there is no word from the server");
  byId("client").textContent = byId("viewers").textContent = "";
});
