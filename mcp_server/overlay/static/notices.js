// What needs the operator: a card for each, and a flag in the header that leads to it.

import { byId, element } from "./feed.js";
import { TROUBLES } from "./widgets.js";

const dismissed = new Set();
let shownFlags;

function showList(id, lines) {
  byId(id).hidden = !lines.length;
  byId(`${id}-text`).replaceChildren(...lines.map((line) => element("li", "", line)));
}

function warningsIn({ control, notices = [] }) {
  const told = notices.filter((notice) => !(notice.kind in TROUBLES)).map((notice) => notice.text);
  return [...new Set([...told, ...(control?.edits.slice(-1) ?? [])])].filter((text) => !dismissed.has(text));
}

export function showNotices(latest) {
  const { control, notices = [] } = latest;
  if (!control) return;
  byId("question").hidden = !control.question;
  const question = control.question?.text ?? "";
  if (question !== byId("question-text").textContent) {
    byId("question-title").textContent = byId("answer").value ? "The question has changed since you began to type" : "The agent asks";
    byId("question-text").textContent = question;
  }
  byId("tripwire-title").textContent = `Tripwire: talk of editing the game${control.held ? ". Acting waits for you" : ""}`;
  showList("tripwire", control.sentences);
  byId("clear").textContent = control.sentences.length > 1 ? `Clear all ${control.sentences.length}` : "Clear";
  showList("troubles", notices.filter((notice) => notice.kind in TROUBLES).map((notice) => notice.text));
  showList("warnings", warningsIn(latest));
  byId("dismiss").onclick = () => {
    for (const text of warningsIn(latest)) dismissed.add(text);
    showNotices(latest);
  };
  showFlags(latest);
}

export function showFlags(latest) {
  const { question, tripwire, troubles = [] } = latest.control ?? {};
  const flags = [
    ...troubles.map((kind) => kind in TROUBLES && ["troubles", "alarm", TROUBLES[kind]]),
    tripwire && ["tripwire", "alarm", "Tripwire"],
    question && ["question", "asking", "Question"],
    latest.rig?.level === "fault" && ["health", "alarm", "Rig fault"],
    warningsIn(latest).length && ["warnings", "asking", "Warning"],
  ].filter(Boolean);
  if (shownFlags === flags.join()) return;
  shownFlags = flags.join();
  byId("flags").replaceChildren(...flags.map(flag));
  document.title = `${flags.length ? "● " : ""}gbrig operator`;
}

function flag([id, tone, words]) {
  const made = element("button", tone, words);
  made.addEventListener("click", () => byId(id).scrollIntoView());
  return made;
}
