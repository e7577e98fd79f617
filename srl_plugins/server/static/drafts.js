// The examples, and a way back to every text of the user's that one of them has displaced.

import { byId, element } from "./dom.js";

const EXAMPLES_BY_LANGUAGE = {
  en: {
    News: "The council sold the old harbour to a shipping firm on Monday. Residents were not consulted, and the mayor called off her visit.",
    Contract: "The tenant shall return the keys to the landlord within five days after the lease ends.",
    Science: "Heat damages the protein, which then blocks the growth of new cells.",
  },
  es: {
    News: "El ayuntamiento vendió el viejo puerto a una naviera el lunes. Nadie consultó a los vecinos, y la alcaldesa canceló su visita.",
    Contract: "El inquilino deberá devolver las llaves al propietario en un plazo de cinco días.",
    Science: "El calor daña la proteína y frena el crecimiento de las células nuevas.",
  },
};
const STORAGE_KEY = "srl-drafts";
const EXCERPT_LENGTH = 24;

const box = byId("text"); // its language is the model's
const EXAMPLES = EXAMPLES_BY_LANGUAGE[box.lang] ?? EXAMPLES_BY_LANGUAGE.en;
let drafts = []; // { text, isMain }: the main one is "my text", and the others are later edits

export function offerExamples(onChoice) {
  function choose(text) {
    const isKept = [...Object.values(EXAMPLES), ...drafts.map((draft) => draft.text)].includes(box.value);
    if (box.value.trim() && !isKept) drafts.push({ text: box.value, isMain: !drafts.some((draft) => draft.isMain) });
    drafts = drafts.filter((draft) => draft.text !== text);
    box.value = text;
    store();
    drawDrafts();
    onChoice();
  }

  function drawDrafts() {
    const buttons = drafts.map(({ text, isMain }) => {
      const button = element("button", { type: "button" }, isMain ? "Back to my text" : `Back to “${excerpt(text)}”`);
      button.addEventListener("click", () => {
        choose(text);
        box.focus();
      });
      return button;
    });
    byId("drafts").replaceChildren(...buttons);
  }

  restore();
  drawDrafts();
  box.addEventListener("input", store);
  for (const [name, text] of Object.entries(EXAMPLES)) {
    byId("examples").append(element("button", { type: "button", onclick: () => choose(text) }, name));
  }
}

function excerpt(text) {
  const characters = [...text.trim()];
  return characters.slice(0, EXCERPT_LENGTH).join("") + (characters.length > EXCERPT_LENGTH ? "…" : "");
}

// The texts outlive a reload of this tab, unless the browser refuses to store them.
function store() {
  try {
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify({ text: box.value, drafts }));
  } catch {}
}

function restore() {
  try {
    const stored = JSON.parse(sessionStorage.getItem(STORAGE_KEY));
    box.value ||= stored.text;
    drafts = stored.drafts;
  } catch {}
}
