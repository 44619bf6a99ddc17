// Served by `cluesat web`, commands go to the server. The page's address carries the token that lets them in.
import { startApp } from "./app.js";
import { Unsent } from "./session.js";

const STALE = "This page's token is out of date. Open the address that cluesat web printed. What you entered is kept.";

const token = new URLSearchParams(location.search).get("token") ?? "";
const bytesOf = (/** @type {string} */ text) => new TextEncoder().encode(text);
const hexOf = (/** @type {Uint8Array} */ bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

/** @param {string} text */
async function signed(text) {
  const key = await crypto.subtle.importKey("raw", bytesOf(token), { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  return hexOf(new Uint8Array(await crypto.subtle.sign("HMAC", key, bytesOf(text))));
}

/**
 * While the server is stopped anyone may take its port. So whoever answers must prove that they know the token, and
 * then gets only a ticket that is good for this run of the server.
 */
async function ticket() {
  const challenge = hexOf(crypto.getRandomValues(new Uint8Array(16)));
  const response = await fetch(`proof?challenge=${challenge}`, { cache: "no-store" });
  const { run, proof } = await response.json().catch(() => ({}));
  if (proof !== (await signed(`server ${run} ${challenge}`))) throw new Unsent(STALE);
  return signed(`page ${run}`);
}

startApp(async (order) => {
  const headers = { "Content-Type": "application/json", Authorization: `Bearer ${await ticket()}` };
  const response = await fetch("command", { method: "POST", headers, body: JSON.stringify(order) });
  return response.json();
});
