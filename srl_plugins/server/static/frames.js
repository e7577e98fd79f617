// The text, with one predicate's arguments marked at a time.

import { DOUBTFUL_BELOW, byId, element } from "./dom.js";

let stops = []; // every frame, with its sentence and that sentence's paragraph
let current = 0;

export function showFrames(sentences) {
  stops = [];
  const paragraphs = document.createDocumentFragment();
  for (const sentence of sentences) {
    const paragraph = element("p", { dir: "auto" });
    const view = { sentence, paragraph, first: stops.length };
    for (const frame of sentence.verbs) stops.push({ view, frame });
    draw(view);
    paragraphs.append(paragraph);
  }
  byId("sentences").replaceChildren(paragraphs);
  current = 0;
  select(Math.max(0, stops.findIndex(({ frame }) => frame.arguments.length > 1)));
}

function select(place, takesFocus = false) {
  draw(stops[current].view);
  current = (place + stops.length) % stops.length;
  const { view, frame } = stops[current];
  draw(view, frame);
  describe(frame);
  byId("position").textContent = `${current + 1} of ${stops.length}`;
  const button = view.paragraph.querySelector("[aria-pressed=true]");
  const box = byId("sentences");
  const top = button.getBoundingClientRect().top - box.getBoundingClientRect().top;
  if (top < 0 || top > box.clientHeight - 40) box.scrollTop += top - box.clientHeight / 3;
  if (takesFocus) button.focus({ preventScroll: true });
}

function draw({ sentence, paragraph, first }, chosen) {
  paragraph.className = chosen ? "current" : "";
  paragraph.replaceChildren(sentence.error ? element("em", {}, sentence.error) : "");
  const predicates = new Map(sentence.verbs.map((frame, place) => [frame.index, first + place]));
  const gaps = gapsBefore(sentence);
  let mark = null;
  sentence.words.forEach((word, position) => {
    const tag = chosen?.tags[position] ?? "O";
    if (!tag.startsWith("I-")) mark = null;
    (mark ?? paragraph).append(gaps[position]);
    const role = tag.slice(2);
    const argument = chosen?.arguments.find((own) => own.role === role && own.start <= position && position < own.end);
    if (tag.startsWith("B-")) paragraph.append((mark = markOf(role, (argument ?? chosen).score)));
    const place = predicates.get(position);
    (mark ?? paragraph).append(place === undefined ? word : predicateButton(word, place, position === chosen?.index));
    if (argument?.end === position + 1) mark.append(element("b", {}, role + (argument.score < DOUBTFUL_BELOW ? " ?" : "")));
  });
}

// The words stand in the sentence's text in order, so what lies between them is its spacing.
function gapsBefore({ words, text = words.join(" ") }) {
  let end = 0;
  return words.map((word) => {
    const start = text.indexOf(word, end);
    const gap = start > end ? " " : "";
    end = start + word.length;
    return gap;
  });
}

function predicateButton(word, place, isChosen) {
  const button = element("button", { type: "button", tabIndex: isChosen ? 0 : -1 }, word);
  button.setAttribute("aria-pressed", isChosen);
  button.addEventListener("click", () => select(place, true));
  return button;
}

function markOf(role, score, ...children) {
  const base = role.replace(/^([CR]-)+/, "").toLowerCase().replace(/^arg[3-5]$/, "arg2");
  const family = ["v", "arg0", "arg1", "arg2"].includes(base) ? base : "other";
  return element("mark", { className: score < DOUBTFUL_BELOW ? `${family} doubtful` : family }, ...children);
}

const sureness = (score) => (score < DOUBTFUL_BELOW ? `? only ${Math.round(100 * score)}% sure` : "");

function describe(frame) {
  const facts = [
    frame.pos,
    frame.auxiliary && "auxiliary",
    frame.voice === "passive" && "passive",
    frame.negated && "negated",
    frame.roleset_known === false && "not in PropBank",
    sureness(Math.min(frame.score, frame.roleset_score ?? 1)),
  ];
  const kinds = { "C-": " (continued)", "R-": " (refers to it)" };
  const roles = frame.arguments.flatMap(({ role, role_meaning: meaning, text, score }) => [
    element(
      "dt",
      {},
      markOf(role, score, element("b", {}, role)),
      ` ${meaning ?? ""}${kinds[role.slice(0, 2)] ?? ""} `,
      element("span", { className: "quiet" }, sureness(score)),
    ),
    element("dd", { dir: "auto" }, `“${text}”`),
  ]);
  byId("frame").replaceChildren(
    element("h3", {}, frame.verb),
    element("p", {}, frame.meaning),
    element("p", { className: "quiet" }, [frame.roleset, ...facts].filter(Boolean).join(" · ")),
    roles.length ? element("dl", {}, ...roles) : element("p", {}, "It has no arguments of its own."),
  );
}

byId("previous").addEventListener("click", () => select(current - 1));
byId("next").addEventListener("click", () => select(current + 1));
byId("sentences").addEventListener("keydown", (event) => {
  const step = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
  const place = step ? current + step : { Home: 0, End: -1 }[event.key];
  if (place === undefined) return;
  event.preventDefault();
  select(place, true);
});
