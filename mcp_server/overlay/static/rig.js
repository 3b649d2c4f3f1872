// The Rig panel: the server's verdict, its next steps, and the gauges behind it.

import { byId, element } from "./feed.js";

const PERCEPTIONS = { vision: "What vision reads", ram: "What RAM says", screenshot: "Pictures only" };
let shownSteps;

// With no `rig`, `why` stands in place of the verdict.
export function showRig(rig, why) {
  const { gauges = [], steps = [] } = rig ?? {};
  byId("rig-name").textContent = [rig?.hal, rig?.model, rig?.capture, rig?.assist && `assist: ${rig.assist}`].filter(Boolean).join(" · ");
  byId("perception").textContent = PERCEPTIONS[rig?.perception ?? "vision"];
  byId("verdict").textContent = rig?.verdict ?? why;
  byId("verdict").dataset.level = rig?.level ?? "";
  byId("gauges").replaceChildren(...gauges.map(gauge));
  byId("meanings").replaceChildren(...gauges.map(({ name, meaning }) => element("li", "", element("b", "", `${name}. `), meaning)));
  if (shownSteps !== steps.join()) byId("steps").replaceChildren(...steps.map(step)); // else a command could not be selected
  shownSteps = steps.join();
}

function gauge({ name, value, unit, normal, level }) {
  const reading = value === null ? element("dd", "", element("span", "", "not measured yet")) : element("dd", "", `${value} `, element("span", "", unit));
  const made = element("div", "", element("dt", "", name), reading, element("dd", "normal", `normal: ${normal}`));
  made.dataset.level = level ?? "";
  return made;
}

function step(text) {
  return element("li", "", ...text.split("`").map((part, place) => (place % 2 ? element("code", "", part) : part)));
}
