// The replay's requests. One that fails is made again for as long as it is wanted, while the curtain says why.

import { byId, pause } from "./feed.js";
import { NEEDS_TOKEN } from "./widgets.js";

const SLOW_MS = 300;
const RETRY_MS = 700;
const troubles = new Map(); // by request
let record;

function tell(request, trouble) {
  if (trouble) troubles.set(request, trouble);
  else troubles.delete(request);
  byId("curtain").textContent = [...troubles.values()].at(-1) ?? "";
}

// Gives null once the answer is no longer wanted.
export async function ask(path, query = {}, isWanted = () => true) {
  const request = {};
  const slow = setTimeout(() => troubles.has(request) || tell(request, "Seeking…"), SLOW_MS);
  try {
    while (isWanted()) {
      const response = await fetch(`${path}?${new URLSearchParams({ ...query, ...(record && { record }) })}`).catch(() => null);
      const body = await response?.json().catch(() => null);
      if (response?.ok && body) return isWanted() ? body : null;
      if (response?.status === 410) location.replace(location.pathname); // the place in one record means nothing in another
      tell(request, response?.status === 401 ? NEEDS_TOKEN : (body?.detail ?? "The server does not answer. Trying again…"));
      await pause(RETRY_MS);
    }
    return null;
  } finally {
    clearTimeout(slow);
    tell(request, null);
  }
}

export async function openRecord() {
  const run = await ask("/run");
  record = run.record;
  return run;
}
