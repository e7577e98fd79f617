// The form, and the states between a text and its results.

import { showCode } from "./code.js";
import { byId, count, element } from "./dom.js";
import { offerExamples } from "./drafts.js";
import { showFrames } from "./frames.js";
import { ask } from "./request.js";
import { showTable } from "./table.js";

const text = byId("text");
const [mainField, ...otherFields] = JSON.parse(byId("form").dataset.fields);
const otherInputs = otherFields.map((name) => element("input", { name }));
let request = null; // the one under way
let outcome = null; // of the last one: its body, and what to say while the form still matches it

const formBody = () => JSON.stringify(Object.fromEntries([[mainField, text.value], ...otherInputs.map((input) => [input.name, input.value])]));

async function submit() {
  request?.abort();
  const body = formBody();
  if (!text.value.trim()) return finish(body, { fault: "Type or paste some text first, or choose an example." });
  const { signal } = (request = new AbortController());
  drawState();
  const result = await ask(body, signal);
  if (!signal.aborted) finish(body, result);
}

function stop() {
  request.abort();
  finish(formBody(), { fault: "Stopped. Your text is kept." });
  byId("submit").focus();
}

function finish(body, { answer, fault }) {
  request = null;
  byId("results").hidden = byId("raw").hidden = true;
  outcome = { body, ...(fault ? { message: fault, kind: "fault" } : show(answer, body)) };
  drawState();
}

// Draws an answer, and returns what to say of it.
function show(answer, body) {
  if (!answer.rows) {
    Object.assign(byId("raw"), { hidden: false, textContent: JSON.stringify(answer, null, 2) });
    return { message: "" };
  }
  const sentences = answer.sentences ?? [answer];
  const predicates = sentences.reduce((sum, sentence) => sum + sentence.verbs.length, 0);
  const [failed, foreign] = ["error", "foreign"].map((key) => sentences.filter((sentence) => sentence[key]));
  const notices = [
    failed.length && `${count(failed.length, "sentence")} could not be labelled.${predicates ? "" : ` ${failed[0].error}`}`,
    foreign.length && `The model does not know the language of ${count(foreign.length, "sentence")}, so frames there mean little.`,
  ].filter(Boolean);
  if (predicates) {
    byId("results").hidden = false;
    showFrames(sentences);
    showTable(answer.rows, sentences);
    showCode(body);
    const found = `${count(predicates, "predicate")} in ${count(sentences.length, "sentence")}.`;
    return { message: [found, ...notices].join(" "), kind: notices.length ? "warning" : "" };
  }
  if (notices.length) return { message: notices.join(" "), kind: "fault" };
  return { message: "No predicates were found. A predicate is a word for an event or a state, such as “sold”." };
}

function drawState() {
  const isOutdated = outcome?.body !== formBody();
  const hasResults = !(byId("results").hidden && byId("raw").hidden);
  let { message = "", kind = "" } = isOutdated ? {} : outcome;
  if (request) [message, kind] = ["Labelling…", ""];
  else if (isOutdated && hasResults) [message, kind] = ["The text has changed. The results below are for the earlier text.", "warning"];
  // A screen reader would repeat a message that is set again.
  if (byId("status").textContent !== message) byId("status").textContent = message;
  byId("status").className = kind;
  byId("stop").hidden = !request;
  const isStale = isOutdated || Boolean(request);
  for (const id of ["results", "raw"]) Object.assign(byId(id), { inert: isStale, className: isStale ? "stale" : "" });
}

byId("more-fields").append(...otherInputs.map((input) => element("label", {}, input.name, input)));
byId("form").addEventListener("input", drawState);
byId("form").addEventListener("submit", (event) => {
  event.preventDefault();
  submit();
});
text.addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && submit());
byId("stop").addEventListener("click", stop);
offerExamples(submit);
