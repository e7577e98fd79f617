"""`python -m benchmarks.fit_splitting DATA`: fits the weights of `srl_plugins.text.classifiers`.

The cases are made by laying out the training splits of `benchmarks.prose` at random, so the right
answer of each is known. Spanish has text rebuilt from AnCora's training set in their place.
"""

import argparse
import gzip
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from itertools import count
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numpy
from more_itertools import chunked, split_after
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from benchmarks import ancora_text, prose, typesetting
from srl_plugins.corpus.formats.syntax_columns import constituents
from srl_plugins.corpus.formats.syntax_columns import tags as tags_of
from srl_plugins.text import Segmenter
from srl_plugins.text.classifiers import WEIGHTS_FOLDER, Classifiers, Weights, classifiers
from srl_plugins.text.clauses import clause_features
from srl_plugins.text.english import ENGLISH
from srl_plugins.text.hyphens import hyphen_features, spellings_in
from srl_plugins.text.line_evidence import LineEvidence
from srl_plugins.text.lines import read_lines
from srl_plugins.text.sentences import split_sentences
from srl_plugins.text.spanish import SPANISH

PARTS = ("hyphens", "clauses", "lines")
_BULLETS = ("- ", "* ", "• ", "•", "– ", "+ ", "{}. ", "{}) ", "({}) ", "a) ", "", "")
_NEXT_CLAUSE = re.compile(r"([,;](and|but|so) |;)(i|we|you|he|she|it|they|there)\b")
_POST_ENDS = (" 🎉", " 😂😂", " ❤️", " :)", " ;-)", " #news", " @sam", " lol", *[""] * 16)


class Case(NamedTuple):
    features: list[str]
    answer: bool
    weight: float = 1.0


class Material:
    """The training text, as paragraphs of prose and as documents of sentences."""

    rules, letters, patterns, pages = ENGLISH, "a-z", "en_US", 36_000
    clitics: tuple[str, ...] = ("n't", "'s", "'re", "'ve", "'ll", "'d", "'m")

    def __init__(self, data: Path) -> None:
        self.documents = list(prose.documents(data, "train"))
        self.paragraphs = [
            paragraph
            for _, source, text in self.documents
            for paragraph in prose.paragraphs(text, source)
        ]
        self.unwrapped = [
            [" ".join(line.split()) for line in text.split("\n") if line.strip()]
            for _, source, text in self.documents
            if source in prose.UNWRAPPED
        ]
        trees = [doc for name in prose.TREEBANKS for doc in prose.treebank(data, name, "train")]
        self.sentences = [[text for text, _ in document] for document in trees]
        self.tagged = [[(row[1], row[4]) for _, rows in doc for row in rows] for doc in trees]
        self.words = [[[row[1] for row in rows] for _, rows in doc] for doc in trees]
        self.short = [text for document in self.sentences for text in document if len(text) < 90]
        lines = [*self.short, *(line for page in self.unwrapped for line in page)]
        self.headings = sorted({line for line in lines if len(line) < 70 and line[-1].isalpha()})
        self.phrases = [
            phrase for document in trees for _, rows in document for phrase in _phrases(rows)
        ]

    def syllable_ends(self, word: str) -> list[int]:
        return typesetting.syllable_ends(word, self.patterns)


class SpanishMaterial(Material):
    """AnCora has few headings and no lists, so its short sentences and phrases stand for them."""

    rules, letters, patterns, pages, clitics = SPANISH, "a-záéíóúüñ", "es", 12_000, ()

    def __init__(self, data: Path) -> None:
        corpus = ancora_text.read_split(data, "train")
        self.documents = []
        self.sentences = [own.sentence_texts for own in ancora_text.paragraphs(corpus)]
        self.unwrapped = [list(map(" ".join, chunked(own, 2))) for own in self.sentences]
        self.paragraphs = [paragraph for page in self.unwrapped for paragraph in page]
        self.tagged = [
            [(word, _with_form(word, tag)) for word, tag in zip(s.words, tags_of(s), strict=True)]
            for s in corpus
        ]
        self.words = [[list(s.words) for s in run] for run in chunked(corpus, 10)]
        self.short = [text for document in self.sentences for text in document if len(text) < 90]
        self.headings = [text[:-1] for text in self.short if re.fullmatch(r"[\w ,]{5,70}\.", text)]
        nouns = (
            s.words[own.start : own.end]
            for s in corpus
            for own in constituents(s)
            if own.role == "grup.nom" and own.end - own.start < 7
        )
        self.phrases = [" ".join(words) for words in nouns if all(map(str.isalpha, words))]


def _with_form(word: str, tag: str | None) -> str:
    """AnCora's tag, with the name of Penn's for a name, and with a verb's infinitive apart."""
    return "NNP" if tag == "PROPN" else f"{tag}{'-r' * (tag == 'VERB' and word[-1] == 'r')}"


def _phrases(rows: list[list[str]]) -> Iterator[str]:
    """A sentence's short noun phrases, which resemble headings and the items of a list."""
    members = defaultdict(list)
    for row in rows:
        head = row
        while head[6] != "0":
            members[head[0]].append(row)
            head = rows[int(head[6]) - 1]
    for head in rows:
        words = [
            row[1]
            for row in members[head[0]]
            if row[6] != head[0] or row[7] not in ("case", "det", "cc", "punct", "nmod:poss")
        ]
        if head[3] == "NOUN" and 0 < len(words) < 7 and all(map(str.isalpha, words)):
            yield " ".join(words)


def usual_tags(material: Material) -> dict[str, str]:
    """Of the words in four documents or more. NNP marks those that mostly have a capital."""
    tagged: dict[str, Counter[str]] = defaultdict(Counter)
    for word, tag in (pair for document in material.tagged for pair in document):
        if not tag.startswith("NNP"):
            tagged[word.lower()][tag] += 1
    letters = material.letters
    spread: Counter[str] = Counter()
    capitals: Counter[str] = Counter()
    texts = [text for *_, text in material.documents] + list(map(" ".join, material.sentences))
    for text in texts:
        spread.update(set(re.findall(rf"(?<![\w-])[{letters}]+(?![\w-])", text.lower())))
        for word in set(re.findall(rf"(?<=[{letters},] )[{letters.upper()}{letters}]+\b", text)):
            capitals[word.lower()] += 1 if word[0].isupper() else -1
    tags = {}
    for word in sorted(word for word, documents in spread.items() if documents >= 4):
        usual = tagged[word].most_common(1)[0][0] if tagged[word] else f"-{word[-2:]}"
        tags[word] = "NNP" if capitals[word] > 0 else usual
    return tags | {clitic: clitic for clitic in material.clitics}


def line_cases(material: Material, tags: dict[str, str], random: Random) -> Iterator[Case]:
    """Each line end at which punctuation does not end the sentence anyway."""
    for _ in range(material.pages):
        units = _units(material, random)
        gap = random.choice(["\n", "\n", "\n", "\n\n"])
        text, starts = "", set()
        for unit in _wrapped(units, material, random):
            starts.add(len(text) + len(unit) - len(unit.lstrip()))
            text += unit + (gap if random.random() < 0.9 else "\n")
        lines = read_lines(text)
        joined = " ".join(line.text for line in lines)
        spans = [word.span() for word in re.finditer(r"\S+", joined)]
        stops = {sentence[-1][1] for sentence in split_sentences(joined, spans, material.rules)}
        evidence, end = LineEvidence(lines, material.rules), -1
        for index, following in enumerate(lines[1:]):
            end += len(lines[index].text) + 1
            if not following.blanks and end not in stops:
                yield Case(evidence.features(index), following.start in starts)


def _units(material: Material, random: Random) -> list[str]:
    """A few headings, items, posts or paragraphs in a row."""

    def run(documents: list[list[str]], most: int) -> list[str]:
        document = random.choice(documents)
        start = random.randrange(len(document))
        return document[start : start + random.randint(2, most)]

    def fragment() -> str:
        return random.choice(material.short).rstrip(". ") or "Notes"

    def heading() -> str:
        words = random.choice(random.choice([material.headings, material.phrases]))
        words = fragment() if random.random() < 0.15 else words[0].upper() + words[1:]
        words = random.choice([words, words, words.title(), words.upper()])
        return random.choice(["", "", "", "", "", "# ", "## ", "2. ", "3.1 "]) + words

    def body() -> str:
        choices = [random.choice(material.paragraphs), " ".join(run(material.sentences, 2))]
        return random.choice([*choices, f"{fragment()}."])

    def post(text: str, lower: bool) -> str:
        text = text.rstrip(". ") or text
        return (text.lower() if lower else text) + random.choice(_POST_ENDS)

    kinds: dict[str, float] = {
        "prose": 4,
        "sentence": 5,
        "web": 5,
        "page": 3,
        "heading": 3,
        "list": 2,
    }
    kinds |= {"posts": 3, "transcript": 0.7, "cased": 0.4}
    match random.choices(list(kinds), list(kinds.values()))[0]:
        case "prose":
            return random.choices(material.paragraphs, k=random.choice([1, 1, 2]))
        case "sentence":
            return run(material.sentences, 2)[:1]
        case "web":
            # The treebanks mark no paragraphs. Most end where a sentence has no stop.
            share = random.choice([0.2, 0.5, 1])
            groups = split_after(
                run(material.sentences, 9),
                lambda text: random.random() < (share if prose.PUNCTUATED.search(text) else 0.97),
            )
            return list(map(" ".join, groups))
        case "page":
            return run(material.unwrapped, 7)
        case "heading":
            rule = [random.choice("=-") * random.randint(3, 30)] * (random.random() < 0.1)
            return [body(), heading(), *rule, body()][random.randrange(2) :]
        case "list":
            bullet, uncased = random.choice(_BULLETS), random.choice([False, False, True])
            sources = [material.phrases, material.headings, material.short, material.paragraphs]
            (source,) = random.choices(sources, [3, 3, 3, 1])
            items = [
                item.rstrip(". ") or item for item in random.sample(source, random.randint(2, 6))
            ]
            if source is material.paragraphs:
                items = [" ".join(item.split()[:50]) + random.choice(".;") for item in items]
            lead = [fragment() + random.choice([":", ":", ""])][: random.randrange(2)]
            items = [item.lower() for item in items] if uncased else items
            items = [bullet.format(n) + item for n, item in enumerate(items, start=1)]
            return lead + items + [body()][: random.randrange(2)]
        case "posts":
            lower = random.choice([0, 0.5, 1, 1])
            texts = random.choice([run(material.sentences, 7), random.choices(material.short, k=4)])
            return [post(text, random.random() < lower) for text in texts]
        case "transcript":
            return [typesetting.as_transcript(" ".join(run(material.sentences, 8))) or "yes"]
        case _:
            recase = random.choice([str.upper, str.lower])
            return [recase(body())]


def _wrapped(units: list[str], material: Material, random: Random) -> Iterator[str]:
    width = random.choice([random.randint(16, 50), random.randint(35, 85), random.randint(60, 130)])
    if len(units) > 1 and random.random() < 0.5:
        width = 10_000
    cuts = material.syllable_ends if random.random() < 0.15 else None
    measure = typesetting.proportional if random.random() < 0.3 else len
    first_indent, indent = random.choice([("", "")] * 9 + [("    ", ""), ("", "  "), ("  ", "  ")])
    # Captions and text that was edited or wrapped twice have lines of uneven length.
    uneven = len(units) == 1 and random.random() < 0.15
    if len(units) == 1 and len(units[0]) < 200 and random.random() < 0.3:
        # Someone who types a short text may end its lines anywhere.
        words = units[0].split()
        cut = random.randint(len(words) // 4, len(words) * 9 // 10)
        yield f"{' '.join(words[:cut])}\n{' '.join(words[cut:])}".strip()
        return
    for unit in units:
        lines = typesetting.wrap(unit, width, cuts, measure)
        if uneven:
            narrower = (typesetting.wrap(line, width * random.uniform(0.6, 1.3)) for line in lines)
            lines = [part for parts in narrower for part in parts]
        yield first_indent + f"\n{indent}".join(lines)


def hyphen_cases(material: Material, tags: dict[str, str], random: Random) -> Iterator[Case]:
    """Every hyphen of a compound, and a sample of split words, weighted to stand for all."""
    texts = [text for *_, text in material.documents] + list(map(" ".join, material.sentences))
    for text in texts:
        for words in chunked(text.split(), random.choice([60, 150, 600])):
            passage = " ".join(words)
            counts = spellings_in(passage)
            for left, right, kept, weight in _hyphen_places(passage, material, tags, random):
                # The word itself is no evidence.
                spelling = f"{left[-1]}{'-' * kept}{right[0]}".lower()
                counts[spelling] -= 1
                features = hyphen_features(left, right, counts, tags, material.rules)
                yield Case(features, kept, weight)
                counts[spelling] += 1


def _hyphen_places(
    text: str, material: Material, tags: dict[str, str], random: Random
) -> Iterator[tuple[list[str], list[str], bool, float]]:
    """The parts of a word before a hyphen and after it, whether it is kept, and the weight."""
    for word in re.findall(r"\w++(?:-\w++)*", text):
        parts = word.split("-")
        for place in range(1, len(parts)):
            yield parts[:place], parts[place:], True, 1.0
        place = random.randrange(len(parts))
        part = parts[place]
        if len(part) < 5 or not re.fullmatch(f"[{material.letters}]+", part.lower()):
            continue
        lower = part.lower()
        cuts = random.choice([material.syllable_ends] * 3 + [typesetting.anywhere])(part)
        for cut in cuts:
            # Common words are easy unless they are made of two words, and so need few cases.
            is_hard = lower[:cut] in tags and lower[cut:] in tags and min(cut, len(part) - cut) > 2
            share = 0.3 if is_hard else 0.015 if lower in tags else 0.15
            if random.random() < share:
                # Typesetters avoid splitting acronyms, and compounds elsewhere than at a hyphen.
                weight = (1 if word[1:].islower() and len(parts) == 1 else 0.4) / share / len(cuts)
                yield [*parts[:place], part[:cut]], [part[cut:], *parts[place + 1 :]], False, weight


def clause_cases(material: Material, tags: dict[str, str], random: Random) -> Iterator[Case]:
    """Each word of the treebanks and of the less formal prose, which are closest to speech."""
    segmenter = Segmenter(material.rules.language)
    texts = [(s, text) for genre, s, text in material.documents if genre in ("fiction", "news")]
    documents = list(material.words)
    for source, text in texts:
        documents.append([])
        for block in prose.blocks(text, source):
            clean, (words,) = segmenter.split(block, one_sentence=True)
            for spans in split_sentences(clean.text, words, material.rules):
                documents[-1].append([clean.text[slice(*span)] for span in spans])
    for document in documents:
        marked = [pair for sentence in document for pair in _clause_starts(sentence)]
        evidence = clause_features([word for word, _ in marked], tags)
        for features, (_, answer) in zip(evidence, marked, strict=True):
            if answer is not None or random.random() < 0.5:
                yield Case(features, bool(answer))


def _clause_starts(sentence: list[str]) -> Iterator[tuple[str, bool | None]]:
    """Each word, and whether a main clause begins with it. None where a cut may do no harm."""
    answer: bool | None = True
    for place, word in enumerate(sentence):
        if any(map(str.isalnum, word)):
            yield word, answer
            answer = False
        elif word in ",;:" and not answer:
            opening = " ".join(sentence[place + 1 : place + 3]).lower()
            answer = True if _NEXT_CLAUSE.match(word + opening) else None


def fit(cases: Iterable[Case], strength: float, balanced: bool = False) -> Weights:
    """Logistic regression. Rare features and small weights are dropped, to keep the file small."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    columns: list[int] = []
    ends, answers, importances = [0], [], []
    for features, answer, importance in cases:
        columns += map(numbers.__getitem__, features)
        ends.append(len(columns))
        answers.append(answer)
        importances.append(importance)
    matrix = csr_matrix((numpy.ones(len(columns)), columns, ends))
    kept = numpy.flatnonzero(numpy.bincount(columns) >= 3)
    model = LogisticRegression(C=strength, solver="liblinear", fit_intercept=False, tol=1e-3)
    names, weights = list(numbers), model.fit(matrix[:, kept], answers, importances).coef_[0]
    fitted = {
        names[column]: round(float(weight), 2)
        for column, weight in zip(kept, weights, strict=True)
        if abs(weight) >= 0.05
    }
    if balanced:
        share = float(numpy.average(answers, weights=importances))
        fitted[""] = round(fitted.get("", 0) + float(numpy.log((1 - share) / share)), 2)
    print(f"{len(answers):,} cases, {sum(answers):,} of them true; {len(fitted):,} weights")
    return fitted


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.fit_splitting", description=__doc__)
    parser.add_argument(
        "data",
        type=Path,
        help="the folder that holds en/text and the treebanks, or AnCora as srl-prepare writes it",
    )
    materials = {"en": Material, "es": SpanishMaterial}
    parser.add_argument("--language", choices=materials, default="en")
    parser.add_argument("--only", nargs="+", choices=PARTS, help="keep the other weights")
    args = parser.parse_args()
    material = materials[args.language](args.data)
    stored = material.rules.weights
    model = classifiers(stored) if args.only else Classifiers(usual_tags(material), {}, {}, {})
    parts = {
        "hyphens": (hyphen_cases, 1.0, True),
        "clauses": (clause_cases, 0.1, False),
        "lines": (line_cases, 0.3, False),
    }
    for name in args.only or parts:
        cases, strength, balanced = parts[name]
        weights = fit(cases(material, model.tags, Random(0)), strength, balanced)
        fields: dict[str, Any] = vars(model) | {name: weights}
        model = Classifiers(**fields)
        # Each part's features use the weights that were fitted before it.
        packed = json.dumps(asdict(model), separators=(",", ":"), sort_keys=True).encode()
        (WEIGHTS_FOLDER / f"{stored}.json.gz").write_bytes(gzip.compress(packed, mtime=0))
        classifiers.cache_clear()


if __name__ == "__main__":
    main()
