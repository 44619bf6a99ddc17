// This is the entry point of the app under `cluesat web`. It posts each command to the server, and authenticates with
// the token in the page's address.
import { startApp } from "./app.js";
import { Unsent } from "./session.js";

const STALE = "This page's token is out of date. Open the address that cluesat web printed. What you entered is kept.";

const token = new URLSearchParams(location.search).get("token") ?? "";
const bytesOf = (/** @type {string} */ text) => new TextEncoder().encode(text);
const hexOf = (/** @type {Uint8Array} */ bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

/**
 * Return the HMAC of a text under the token, in hex.
 * @param {string} text
 */
async function signed(text) {
  const key = await crypto.subtle.importKey("raw", bytesOf(token), { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  return hexOf(new Uint8Array(await crypto.subtle.sign("HMAC", key, bytesOf(text))));
}

/**
 * Return a ticket that is valid only for this run of the server. Another program could take the port while the
 * server is stopped, so the server must first prove that it knows the token, and the token itself is not sent.
 */
async function ticket() {
  const challenge = hexOf(crypto.getRandomValues(new Uint8Array(16)));
  const response = await fetch(`proof?challenge=${challenge}`, { cache: "no-store" });
  const { run, proof } = await response.json().catch(() => ({}));
  if (proof !== (await signed(`server ${run} ${challenge}`))) throw new Unsent(STALE);
  return signed(`page ${run}`);
}

/** The request for advice holds no turn and follows a tap at once, so it may rely on that tap's proof for this long. */
const PROOF_LASTS_MS = 250;
let latest = { ticket: "", provedAt: -Infinity };

/** @param {Order} order */
async function ticketFor(order) {
  if (order.aside && performance.now() - latest.provedAt < PROOF_LASTS_MS) return latest.ticket;
  latest = { ticket: await ticket(), provedAt: performance.now() };
  return latest.ticket;
}

startApp(async (order) => {
  const headers = { "Content-Type": "application/json", Authorization: `Bearer ${await ticketFor(order)}` };
  const response = await fetch("command", { method: "POST", headers, body: JSON.stringify(order) });
  return response.json();
});
