// The event stream, and building the page from it. Text only ever goes in as text nodes.

const SILENCE_MS = 6000; // the server sends a beat every two seconds
const RETRY_MS = 1000;

export const byId = (id) => document.getElementById(id);

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.filter((child) => child !== null && child !== undefined && child !== false));
  return made;
}

export const spaced = (name) => String(name).replaceAll("_", " ");

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

// `panels` maps an event's name to a function of its contents and of the newest contents of all the others.
// `onLoss` is told whether it is the page's token that is refused.
export function follow(view, panels, onLoss) {
  const latest = {};
  let source, timer;
  let refused = false;

  async function lose() {
    source.close();
    clearTimeout(timer);
    document.body.dataset.link = "lost";
    onLoss(refused);
    // An event source does not say why it failed.
    const reply = await fetch(location.pathname, { signal: AbortSignal.timeout(SILENCE_MS) }).catch(() => null);
    onLoss((refused = reply?.status === 401));
    timer = setTimeout(connect, RETRY_MS);
  }

  function expectNews() {
    clearTimeout(timer);
    timer = setTimeout(lose, SILENCE_MS);
  }

  function connect() {
    source = new EventSource(`/events?view=${view}`);
    source.onerror = lose;
    expectNews();
    for (const [name, show] of Object.entries(panels)) {
      source.addEventListener(name, (event) => {
        document.body.dataset.link = "live";
        expectNews();
        latest[name] = JSON.parse(event.data);
        show(latest[name], latest);
      });
    }
  }

  history.replaceState(null, "", location.pathname); // a token in the address must not show on a stream
  connect();
}

// A function that decodes a picture and then calls `draw`, unless a newer one has been drawn meanwhile.
export function decoder(draw) {
  let asked = 0;
  let drawn = 0;
  return (url, ...rest) => {
    const number = ++asked;
    const image = new Image();
    image.onload = image.onerror = () => {
      if (number < drawn) return;
      drawn = number;
      draw(url ? image : null, ...rest);
    };
    image.src = url ?? "";
  };
}
