// Loads the running game's own panels, and swaps them when the cartridge changes.
// A game's folder has game.css and game.js. The script exports `mount(view)`, which adds its elements to the page and
// returns them, and `show(view, latest)`, which fills them from the newest events.

import { element } from "./feed.js";

const { view } = document.body.dataset;
let wanted = null; // the server's name for the game's files
let script = null;
let added = [];
let failures = 0; // goes in the address, since a browser remembers that a script failed to load
const RETRY_MS = 1000;

// `onMount` is called when panels have been added, since they take room from the others.
export function showOwnPanels(latest, onMount = () => {}) {
  const files = latest.game ? latest.game.files : wanted; // while the power is off, the last game's panels stay
  if (files !== wanted) swap(files, latest).then(onMount);
  script?.show(view, latest);
}

async function swap(files, latest) {
  for (const each of added) each.remove();
  [wanted, script, added] = [files, null, []];
  if (!files) return;
  const style = Object.assign(element("link"), { rel: "stylesheet", href: `/game/game.css?of=${files}` });
  const styled = new Promise((resolve) => (style.onload = style.onerror = resolve));
  added = [document.head.appendChild(style)];
  const loading = import(`/game/game.js?of=${files}&after=${failures}`).catch(() => null);
  const [loaded] = await Promise.all([loading, styled]);
  if (!loaded) await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  if (!style.isConnected) return; // another game has come meanwhile
  if (!loaded) {
    failures += 1;
    return swap(files, latest);
  }
  added.push(...loaded.mount(view));
  script = loaded;
  script.show(view, latest);
}
