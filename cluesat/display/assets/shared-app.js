// This is the entry point of the app on a phone that `cluesat web --share` has invited. The address holds the invitation,
// which the page trades once for this device's own secret. It needs nothing that browsers keep from a plain http page.
import { startApp } from "./app.js";
import { keep, recall } from "./kept.js";
import { Unsent } from "./session.js";

const STALE = "This invitation is out of date. Scan the QR code again. What you entered is kept.";

const invitation = new URLSearchParams(location.search).get("token") ?? "";
const SECRET = `secret ${invitation}`;

/** @type {(path: string, secret: string, body: unknown) => Promise<any>} */
async function post(path, secret, body) {
  const headers = { "Content-Type": "application/json", Authorization: `Bearer ${secret}` };
  const response = await fetch(path, { method: "POST", headers, body: JSON.stringify(body) });
  if (response.status === 403) throw new Unsent(STALE);
  return response.json();
}

/** @type {string | null} */
let own = recall(SECRET);

async function ownSecret() {
  if (!own) {
    const given = await post("join", invitation, null);
    own ??= recall(SECRET) ?? given; // Another tab may have joined meanwhile.
    keep(SECRET, own);
  }
  return own ?? "";
}

startApp(async (order) => post("command", await ownSecret(), order));
