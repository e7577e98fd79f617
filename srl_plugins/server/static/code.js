// The request as code to copy.

import { byId } from "./dom.js";
import { ADDRESS } from "./request.js";

const NOTE_MS = 4000;

let body = "";
let timer;

export function showCode(sent) {
  // JSON leaves these control characters as they are, and a terminal would obey them.
  body = sent.replace(/[\x7f-\x9f]/g, (character) => `\\u00${character.charCodeAt(0).toString(16)}`);
  byId("code").textContent = asCurl();
  byId("copied").textContent = "";
}

// The body goes to standard input, since a command's argument cannot hold a long text.
const asCurl = () =>
  `curl '${ADDRESS.replaceAll("'", "%27")}' -H 'Content-Type: application/json' --data-binary @- <<'END'\n${body}\nEND\n`;
// An object of strings is written alike in JSON and in Python.
const asPython = () => `import requests\n\nframes = requests.post(${JSON.stringify(ADDRESS)}, json=${body}).json()\n`;

async function copy(code) {
  clearTimeout(timer);
  byId("code").textContent = code;
  try {
    await navigator.clipboard.writeText(code);
    byId("copied").textContent = "Copied.";
  } catch {
    getSelection().selectAllChildren(byId("code")); // browsers keep the clipboard from plain HTTP
    byId("copied").textContent = "Copy the selected code.";
  }
  timer = setTimeout(() => (byId("copied").textContent = ""), NOTE_MS);
}

byId("copy-curl").addEventListener("click", () => copy(asCurl()));
byId("copy-python").addEventListener("click", () => copy(asPython()));
