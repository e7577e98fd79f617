// What the text and the table both say of a frame.

export const DOUBTFUL_BELOW = Number(document.documentElement.dataset.doubtfulBelow);

export const scoreDoubt = (score, subject = "") =>
  score < DOUBTFUL_BELOW ? `only ${Math.floor(100 * score)}% sure${subject}` : "";

// The reasons to doubt a frame as a whole, whatever its arguments score.
export const frameDoubts = (sentence, frame) =>
  [
    sentence.foreign && "not in the model’s language",
    scoreDoubt(frame.score, " that this is a predicate"),
    scoreDoubt(frame.roleset_score ?? 1, " of this sense"),
    frame.roleset_known === false && "the sense is a guess, since PropBank lacks the word",
  ].filter(Boolean);

// The positions of the predicate and of its particles, as in “called it off”.
export const verbPositions = (frame) => frame.tags.flatMap((tag, position) => (/^[BI]-(C-)?V$/.test(tag) ? [position] : []));

export const wholeVerb = (sentence, frame) => verbPositions(frame).map((position) => sentence.words[position]).join(" ");
