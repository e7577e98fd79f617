// The rows of srl-label, to filter and to download. Each leads to its frame.

import { byId, count, element } from "./dom.js";
import { DOUBTFUL_BELOW, frameDoubts, wholeVerb } from "./facts.js";
import { goToFrame } from "./frames.js";

const HEADINGS = {
  sentence_index: "sentence",
  predicate: "predicate",
  roleset: "roleset",
  factual: "happened",
  said_by: "said by",
  role: "role",
  role_meaning: "role meaning",
  text: "text",
  head: "head",
  score: "score",
};
const SEARCHED = ["roleset", "role", "role_meaning", "text", "head", "said_by"];
const OPTIONAL = ["factual", "said_by"]; // shown if any row has a value
const MOST_SHOWN = 300;

let entries = []; // every row, with its frame
let columns = [];

export function showTable(rows, sentences) {
  const frames = sentences.map(
    (sentence) =>
      new Map(sentence.verbs.map((frame) => [frame.index, { frame, verb: wholeVerb(sentence, frame), doubts: frameDoubts(sentence, frame) }])),
  );
  entries = rows.map((row) => ({ row, ...frames[row.sentence_index].get(row.predicate_index) }));
  const isJudged = rows.some((row) => row.factual !== null);
  byId("factual-only").checked &&= isJudged;
  byId("factual-only").parentElement.hidden = !isJudged;
  byId("unreal-key").hidden = !rows.some((row) => row.factual === false);
  columns = Object.keys(HEADINGS).filter((key) => !OPTIONAL.includes(key) || rows.some((row) => row[key] !== null));
  draw();
}

function kept() {
  const wanted = byId("filter").value.toLowerCase().split(/\s+/);
  const [verbsOnly, sureOnly, factualOnly] = ["verbs-only", "sure-only", "factual-only"].map((id) => byId(id).checked);
  return entries.filter(({ row, verb, doubts }) => {
    const text = [verb, ...SEARCHED.map((key) => row[key])].join(" ").toLowerCase();
    const isMainVerb = (row.pos ?? "verb") === "verb" && !row.auxiliary;
    const isSure = row.score >= DOUBTFUL_BELOW && !doubts.length;
    return wanted.every((word) => text.includes(word)) && (isMainVerb || !verbsOnly) && (isSure || !sureOnly) && (row.factual || !factualOnly);
  });
}

function rowOf({ row, frame, verb, doubts }) {
  const cells = {
    ...row,
    predicate: element("button", { type: "button", title: doubts.join("; ") || "Show this frame" }, verb, doubts.length ? " ?" : ""),
    factual: { true: "yes", false: "no" }[row.factual],
    score: row.score.toFixed(2) + (row.score < DOUBTFUL_BELOW ? " ?" : ""),
  };
  // A click that ends a selection is for copying.
  const onclick = ({ target }) => void ((target.matches("button") || getSelection().isCollapsed) && goToFrame(frame));
  return element("tr", { onclick }, ...columns.map((key) => element("td", { className: key, dir: "auto" }, cells[key])));
}

function draw() {
  const found = kept();
  byId("table").replaceChildren(
    element("thead", {}, element("tr", {}, ...columns.map((key) => element("th", { scope: "col" }, HEADINGS[key])))),
    element("tbody", {}, ...found.slice(0, MOST_SHOWN).map(rowOf)),
  );
  const rest = found.length > MOST_SHOWN ? ` The first ${MOST_SHOWN} are shown, and the download has them all.` : "";
  byId("row-count").textContent = `${found.length.toLocaleString("en")} of ${count(entries.length, "row")}.${rest}`;
}

// A spreadsheet runs a cell that starts like a formula, and may take a ; or a tab to start a cell.
function csvCell(value) {
  if (typeof value !== "string") return value ?? "";
  return `"${value.replace(/(^|[;\t\r\n])(?=[ "]*[=+\-@])/g, "$1'").replaceAll('"', '""')}"`;
}

byId("download").addEventListener("click", () => {
  const rows = [Object.keys(entries[0].row), ...kept().map(({ row }) => Object.values(row))];
  const lines = rows.map((cells) => `${cells.map(csvCell).join(",")}\r\n`);
  const href = URL.createObjectURL(new Blob(["\ufeff", ...lines], { type: "text/csv" }));
  element("a", { href, download: "frames.csv" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
});
for (const id of ["filter", "verbs-only", "sure-only", "factual-only"]) byId(id).addEventListener("input", draw);
