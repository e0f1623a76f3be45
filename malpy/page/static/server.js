// Asking the server.

import { reload } from "./address.js";
import { given } from "./dom.js";

const BAD_REQUEST = 400;
const OTHER_RULES = 409;
const SERVER_ERROR = 500;
const LONGEST_TIMER_MS = 2 ** 31 - 1; // a longer one would go off at once

// Never throws: a failure comes back as `{error, refused}`, and `refused` means that asking again is no use.
export async function post(route, body, signal, seconds) {
  const late = new AbortController();
  const timer = setTimeout(() => late.abort(), Math.min(1000 * seconds, LONGEST_TIMER_MS));
  try {
    const response = await fetch(`api/${route}?lang=${document.documentElement.lang}&rules=${given.rules}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(body),
      signal: AbortSignal.any([signal, late.signal]),
    });
    const text = await response.text();
    const isJson = response.headers.get("Content-Type") === "application/json";
    const { status } = response;
    if (status === OTHER_RULES) reload({ otherRules: true });
    const refused = status >= BAD_REQUEST && status < SERVER_ERROR && status !== OTHER_RULES;
    return { ...(isJson ? JSON.parse(text) : { error: text }), refused };
  } catch {
    return { error: late.signal.aborted ? given.hanging : given.offline, refused: false };
  } finally {
    clearTimeout(timer);
  }
}
