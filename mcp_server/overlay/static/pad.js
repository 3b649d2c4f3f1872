// Playing by keyboard or touch.

const KEYS = {
  arrowup: "up", arrowdown: "down", arrowleft: "left", arrowright: "right",
  x: "a", z: "b", enter: "start", backspace: "select",
};
const OPPOSITE = { up: "down", down: "up", left: "right", right: "left" };
const REPEAT_MS = 400; // the server lets go after 1.5 s without a word

// `send` is given all the buttons that are held.
export function listenToPad(isPlaying, send) {
  const pressed = new Map(); // from each key or finger to its button, oldest first
  let sending = Promise.resolve();

  function sendPad() {
    if (!isPlaying()) return pressed.clear();
    const held = new Set();
    for (const button of pressed.values()) held.add(button).delete(OPPOSITE[button]);
    sending = sending.then(() => isPlaying() && send([...held])); // one at a time keeps the order
  }

  function press(source, button) {
    pressed.set(source, button);
    sendPad();
  }

  function release(source) {
    if (pressed.delete(source)) sendPad();
  }

  addEventListener("keydown", (event) => {
    const button = KEYS[event.key?.toLowerCase()];
    const owners = button === "start" ? "input, a, summary, button:not([data-button])" : "input";
    if (!button || !isPlaying() || event.target.matches(owners) || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    if (!event.repeat) press(event.code, button);
  });
  addEventListener("keyup", (event) => release(event.code));
  addEventListener("blur", () => [...pressed.keys()].forEach(release));

  for (const key of document.querySelectorAll("[data-button]")) {
    key.tabIndex = -1;
    key.addEventListener("pointerdown", (event) => {
      key.setPointerCapture(event.pointerId);
      press(event.pointerId, key.dataset.button);
    });
    key.addEventListener("lostpointercapture", (event) => release(event.pointerId));
    key.addEventListener("contextmenu", (event) => event.preventDefault());
  }

  setInterval(() => pressed.size && sendPad(), REPEAT_MS);
}
