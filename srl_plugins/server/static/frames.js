// The text, with one predicate's arguments marked at a time.

import { byId, element } from "./dom.js";
import { DOUBTFUL_BELOW, frameDoubts, scoreDoubt, verbPositions, wholeVerb } from "./facts.js";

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
  const button = select(Math.max(0, stops.findIndex(({ frame }) => frame.arguments.length > 1)));
  // The box alone scrolls, so that the form stays where it is.
  const box = byId("sentences");
  box.scrollTop = button.offsetTop > box.clientHeight - 40 ? button.offsetTop - box.clientHeight / 3 : 0;
}

export function goToFrame(frame) {
  byId("frames").scrollIntoView();
  goTo(stops.findIndex((stop) => stop.frame === frame));
}

function goTo(place, takesFocus = true) {
  const button = select(place);
  button.scrollIntoView({ block: "nearest" });
  if (takesFocus) button.focus({ preventScroll: true });
}

// Returns the predicate's button.
function select(place) {
  draw(stops[current].view);
  current = (place + stops.length) % stops.length;
  const { view, frame } = stops[current];
  draw(view, frame);
  describe(view.sentence, frame);
  byId("position").textContent = `${current + 1} of ${stops.length}`;
  return view.paragraph.querySelector("[aria-pressed=true]");
}

function draw({ sentence, paragraph, first }, chosen) {
  paragraph.className = chosen ? "current" : "";
  const notice = sentence.error ?? (sentence.foreign && "Not in the model’s language, so its frames mean little.");
  paragraph.replaceChildren(notice ? element("em", { className: "notice" }, notice) : "");
  const predicates = new Map(sentence.verbs.map((frame, place) => [frame.index, first + place]));
  const particles = new Map(sentence.verbs.flatMap((frame, place) => verbPositions(frame).map((at) => [at, first + place])));
  const gaps = gapsBefore(sentence);
  const isDoubted = chosen && frameDoubts(sentence, chosen).length > 0;
  let mark, isDoubtful;
  sentence.words.forEach((word, position) => {
    const tag = chosen?.tags[position] ?? "O";
    const role = tag.slice(2);
    if (!tag.startsWith("I-")) mark = null;
    (mark ?? paragraph).append(gaps[position]);
    const isVerb = /^(C-)?V$/.test(role);
    if (tag.startsWith("B-")) {
      const argument = chosen.arguments.find((piece) => piece.role === role && piece.start === position);
      isDoubtful = isVerb ? isDoubted : argument?.score < DOUBTFUL_BELOW;
      paragraph.append((mark = markOf(role, isDoubtful)));
    }
    (mark ?? paragraph).append(
      predicates.has(position)
        ? predicateButton(word, predicates.get(position), position === chosen?.index)
        : particles.has(position)
          ? element("span", { className: "particle", onclick: () => goTo(particles.get(position)) }, word)
          : word,
    );
    const label = [!isVerb && role, isDoubtful && "?"].filter(Boolean).join(" ");
    if (mark && label && !chosen.tags[position + 1]?.startsWith("I-")) mark.append(element("b", {}, label));
  });
}

// The words stand in the sentence's text in order, so what lies between them is its spacing.
function gapsBefore({ words, text: rawText = words.join(" "), clean_text: text = rawText }) {
  let end = 0;
  return words.map((word) => {
    const start = text.indexOf(word, end);
    if (start < 0) return " ";
    const gap = start > end ? " " : "";
    end = start + word.length;
    return gap;
  });
}

function predicateButton(word, place, isChosen) {
  const button = element("button", { type: "button", tabIndex: isChosen ? 0 : -1, onclick: () => goTo(place) }, word);
  button.setAttribute("aria-pressed", isChosen);
  if (stops[place].frame.factual === false) Object.assign(button, { className: "unreal", title: "Not stated to have happened" });
  return button;
}

function markOf(role, isDoubtful, ...children) {
  const base = role.replace(/^([CR]-)+/, "").toLowerCase().replace(/^a(?=\d)/, "arg").replace(/^arg[3-5]$/, "arg2");
  const family = ["v", "arg0", "arg1", "arg2"].includes(base) ? base : "other";
  return element("mark", { className: isDoubtful ? `${family} doubtful` : family }, ...children);
}

function describe(sentence, frame) {
  const facts = [
    frame.roleset,
    frame.pos,
    frame.auxiliary && "auxiliary",
    frame.voice === "passive" && "passive",
    frame.negated && "negated",
    frame.modal && `modal “${frame.modal}”`,
  ];
  // The parent shows that a speaker denies the event, or only asks about it.
  const under = frame.parent_lemma ? `, under “${frame.parent_lemma}”` : "";
  const standing = [frame.factual === false && "Not stated to have happened.", frame.said_by && `Said by “${frame.said_by}”${under}.`];
  const kinds = { "C-": " (continued)", "R-": " (refers to it)" };
  const roles = frame.arguments.flatMap(({ role, role_meaning: meaning, text: rawText, clean_text: text = rawText, score }) => [
    element(
      "dt",
      {},
      markOf(role, score < DOUBTFUL_BELOW, element("b", {}, role)),
      ` ${meaning ?? ""}${kinds[role.slice(0, 2)] ?? ""} `,
      scoreDoubt(score) && element("span", { className: "doubt" }, `? ${scoreDoubt(score)}`),
    ),
    element("dd", { dir: "auto" }, `“${text}”`),
  ]);
  byId("frame").replaceChildren(
    element("h3", {}, wholeVerb(sentence, frame)),
    element("p", {}, frame.meaning),
    element("p", { className: "quiet" }, facts.filter(Boolean).join(" · ")),
    ...standing.filter(Boolean).map((text) => element("p", { className: "standing" }, text)),
    ...frameDoubts(sentence, frame).map((doubt) => element("p", { className: "doubt" }, `? ${doubt}`)),
    roles.length ? element("dl", {}, ...roles) : element("p", {}, "It has no arguments."),
  );
}

byId("previous").addEventListener("click", () => goTo(current - 1, false));
byId("next").addEventListener("click", () => goTo(current + 1, false));
byId("sentences").addEventListener("keydown", (event) => {
  const step = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
  const place = step ? current + step : { Home: 0, End: -1 }[event.key];
  if (place === undefined) return;
  event.preventDefault();
  goTo(place);
});
