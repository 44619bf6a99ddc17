// This module imports and downloads game files, and gives the address at which a game opens.
import { make } from "./dom.js";

const MAX_BYTES = 4 * 1024 * 1024;

/**
 * @param {File} file
 * @returns {Promise<string>}
 */
function base64Of(file) {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () => resolve(String(reader.result).split(",").at(-1) ?? "");
    reader.readAsDataURL(file);
  });
}

/**
 * Create a button that lets the person choose a file and adds it to their games. `then` gets Python's answer.
 * @param {string} label
 * @param {Ask} ask
 * @param {(answer: Answer) => void} then
 */
export function importButton(label, ask, then) {
  const input = make("input", { type: "file", className: "cs-unseen" });
  input.onchange = async () => {
    const [file] = input.files ?? [];
    if (!file) return;
    if (file.size > MAX_BYTES) then({ error: `${file.name}: larger than 4 MB, which is the limit` });
    else then(await ask("import", { game: file.name, data: await base64Of(file), acts: true }));
    input.value = "";
  };
  return make("label", { className: "cs-button" }, label, input);
}

/** @param {{name: string, text: string}} game */
export function download({ name, text }) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @type {(page: string, game: string) => string} */
export const addressOf = (page, game) => `#/${page}/${encodeURIComponent(game)}`;
