// The form, the request, and the states in between.

import { byId, count, element } from "./dom.js";
import { showFrames } from "./frames.js";
import { showTable } from "./table.js";

const EXAMPLES = {
  News: "The council sold the old harbour to a shipping firm on Monday. Residents were not consulted, and the mayor called off her visit.",
  Contract: "The tenant shall return the keys to the landlord within five days after the lease ends.",
  Science: "Heat damages the protein, which then blocks the growth of new cells.",
};
const DRAFT = "srl-draft";
const ADDRESS = new URL("predict", location.href).href;

const text = byId("text");
const [mainField, ...otherFields] = JSON.parse(byId("form").dataset.fields);
const otherInputs = otherFields.map((name) => element("input", { name }));
let request = null;
let sent = "";

function say(message, isFault = false) {
  Object.assign(byId("status"), { textContent: message, className: isFault ? "fault" : "" });
}

async function submit() {
  if (!text.value.trim()) return say("Type or paste some text first, or choose an example.", true);
  request?.abort();
  const { signal } = (request = new AbortController());
  const others = otherInputs.map((input) => [input.name, input.value]);
  const body = JSON.stringify(Object.fromEntries([[mainField, text.value], ...others]));
  say("Labelling…");
  byId("results").className = "stale";
  let response, answer;
  try {
    response = await fetch(`${ADDRESS}?rows=true`, { method: "POST", headers: { "Content-Type": "application/json" }, body, signal });
    answer = await response.json();
  } catch {
    if (!signal.aborted) fail("The server does not answer. Your text is kept: start the server, and try again.");
    return;
  }
  if (response.ok) show(answer, body);
  else fail(answer.message ?? `The server answered with status ${response.status}.`);
}

function fail(message) {
  byId("results").hidden = byId("raw").hidden = true;
  say(message, true);
}

function show(answer, body) {
  const sentences = answer.sentences ?? [answer];
  const predicates = answer.rows ? sentences.reduce((sum, own) => sum + own.verbs.length, 0) : 0;
  Object.assign(byId("results"), { hidden: !predicates, className: "" });
  Object.assign(byId("raw"), { hidden: Boolean(answer.rows), textContent: answer.rows ? "" : JSON.stringify(answer, null, 2) });
  if (!answer.rows) return say("");
  const failed = sentences.find((own) => own.error);
  if (!predicates) return say(failed?.error ?? "No predicates were found. A predicate is a word for an event or a state, such as “sold”.", Boolean(failed));
  say(`${count(predicates, "predicate")} in ${count(sentences.length, "sentence")}. ${failed?.error ?? ""}`);
  showFrames(sentences);
  showTable(answer.rows);
  sent = body;
  byId("code").textContent = asCurl();
}

const shellQuoted = (word) => `'${word.replaceAll("'", "'\\''")}'`;
const asCurl = () => `curl ${shellQuoted(ADDRESS)} -H 'Content-Type: application/json' --data-raw ${shellQuoted(sent)}`;
// An object of strings is written alike in JSON and in Python.
const asPython = () => `import requests\n\nframes = requests.post(${JSON.stringify(ADDRESS)}, json=${sent}).json()`;

async function copy(code) {
  byId("code").textContent = code;
  try {
    await navigator.clipboard.writeText(code);
    say("Copied.");
  } catch {
    getSelection().selectAllChildren(byId("code")); // browsers keep the clipboard from plain HTTP
    say("The code is selected below. Copy it from there.");
  }
}

// The draft outlives a reload of this tab. A browser may refuse to store it.
function withStorage(action) {
  try {
    action(sessionStorage);
  } catch {}
}

withStorage((storage) => (text.value ||= storage.getItem(DRAFT) ?? ""));
text.addEventListener("input", () => withStorage((storage) => storage.setItem(DRAFT, text.value)));
text.addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && submit());
byId("form").addEventListener("submit", (event) => {
  event.preventDefault();
  submit();
});
byId("more-fields").append(...otherInputs.map((input) => element("label", {}, input.name, input)));
byId("copy-curl").addEventListener("click", () => copy(asCurl()));
byId("copy-python").addEventListener("click", () => copy(asPython()));

let ownText = "";
const back = element("button", { type: "button", hidden: true }, "Back to my text");
back.addEventListener("click", () => {
  [text.value, back.hidden] = [ownText, true];
  text.focus();
  submit();
});
for (const [name, example] of Object.entries(EXAMPLES)) {
  const button = element("button", { type: "button" }, name);
  button.addEventListener("click", () => {
    if (text.value.trim() && !Object.values(EXAMPLES).includes(text.value)) [ownText, back.hidden] = [text.value, false];
    text.value = example;
    submit();
  });
  byId("examples").append(button);
}
byId("examples").append(back);
