// The rows of srl-label, to filter and to download.

import { DOUBTFUL_BELOW, byId, count, element } from "./dom.js";

const SHOWN = ["sentence_index", "predicate", "roleset", "role", "role_meaning", "text", "head", "score"];
const MOST_SHOWN = 300;

let rows = [];

export function showTable(given) {
  rows = given;
  draw();
}

function kept() {
  const wanted = byId("filter").value.toLowerCase().split(/\s+/);
  const [verbsOnly, sureOnly] = [byId("verbs-only").checked, byId("sure-only").checked];
  return rows.filter((row) => {
    const text = SHOWN.slice(1, -1).map((key) => row[key]).join(" ").toLowerCase();
    const isMainVerb = (row.pos ?? "verb") === "verb" && !row.auxiliary;
    return wanted.every((word) => text.includes(word)) && (isMainVerb || !verbsOnly) && (row.score >= DOUBTFUL_BELOW || !sureOnly);
  });
}

function draw() {
  const found = kept();
  const cell = (row, key) => element("td", {}, key === "score" ? row.score.toFixed(2) : row[key]);
  const heading = (key) => element("th", { scope: "col" }, key.replace("_index", "").replace("_", " "));
  byId("table").replaceChildren(
    element("thead", {}, element("tr", {}, ...SHOWN.map(heading))),
    element("tbody", {}, ...found.slice(0, MOST_SHOWN).map((row) => element("tr", {}, ...SHOWN.map((key) => cell(row, key))))),
  );
  const rest = found.length > MOST_SHOWN ? ` The first ${MOST_SHOWN} are shown, and the download has them all.` : "";
  byId("row-count").textContent = `${found.length.toLocaleString("en")} of ${count(rows.length, "row")}.${rest}`;
}

// A spreadsheet would run a cell that starts like a formula.
function csvCell(value) {
  if (typeof value !== "string") return value ?? "";
  return `"${value.replace(/^[=+\-@\t\r]/, "'$&").replaceAll('"', '""')}"`;
}

byId("download").addEventListener("click", () => {
  const lines = [Object.keys(rows[0]), ...kept().map(Object.values)].map((cells) => `${cells.map(csvCell).join(",")}\r\n`);
  const href = URL.createObjectURL(new Blob(["\ufeff", ...lines], { type: "text/csv" }));
  element("a", { href, download: "frames.csv" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
});
for (const id of ["filter", "verbs-only", "sure-only"]) byId(id).addEventListener("input", draw);
