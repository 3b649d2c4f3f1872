// The replay's list of calls. It scrolls through them all, and only the rows near the view exist.

import { byId, element } from "./feed.js";
import { logRow } from "./widgets.js";

const ROW_PX = 34; // as in replay.css
const SPARE_ROWS = 20;

export class CallList {
  #calls;
  #listed = []; // the index of the call in each row
  #current = -1;
  #rows = new Map(); // by place; a row that was made anew between the press and the release would lose the click
  #scroller = byId("scroller");

  constructor(calls) {
    this.#calls = calls;
    this.#scroller.addEventListener("scroll", () => this.#draw());
    new ResizeObserver(() => this.mark(this.#current)).observe(this.#scroller);
  }

  list(indexes) {
    this.#listed = indexes;
    this.#rows.clear();
    byId("log").replaceChildren();
    byId("log").style.height = `${indexes.length * ROW_PX}px`;
    this.mark(this.#current);
  }

  // The listed call before or after the current one.
  neighbour(direction) {
    const current = this.#current;
    return direction > 0 ? this.#listed.find((index) => index > current) : this.#listed.findLast((index) => index < current);
  }

  mark(index) {
    this.#current = index;
    const [scroller, top] = [this.#scroller, this.#listed.indexOf(index) * ROW_PX];
    const inView = top >= scroller.scrollTop && top + ROW_PX <= scroller.scrollTop + scroller.clientHeight;
    if (top >= 0 && !inView) scroller.scrollTop = top - (scroller.clientHeight - ROW_PX) / 2;
    this.#draw();
  }

  #draw() {
    const { scrollTop, clientHeight } = this.#scroller;
    const first = Math.max(0, Math.floor(scrollTop / ROW_PX) - SPARE_ROWS);
    const end = Math.min(this.#listed.length, Math.ceil((scrollTop + clientHeight) / ROW_PX) + SPARE_ROWS);
    for (const [place, row] of this.#rows) {
      if (place >= first && place < end) continue;
      row.remove();
      this.#rows.delete(place);
    }
    for (let place = end - 1; place >= first; place--) {
      if (!this.#rows.has(place)) {
        this.#rows.set(place, this.#row(place));
        byId("log").insertBefore(this.#rows.get(place), this.#rows.get(place + 1) ?? null);
      }
      this.#rows.get(place).ariaCurrent = this.#listed[place] === this.#current ? "step" : null;
    }
  }

  #row(place) {
    const number = this.#listed[place] + 1;
    const call = this.#calls[number - 1];
    const row = logRow(call, String(number), false);
    if (call.milestones.length) row.append(element("mark", "", `★ ${call.milestones.join(", ")}`));
    const title = [call.phrase, ...call.milestones].join("\n");
    row.append(Object.assign(element("a"), { href: `#call=${number}`, title, ariaLabel: `Call ${number}`, tabIndex: -1 }));
    row.style.top = `${place * ROW_PX}px`;
    return row;
  }
}
