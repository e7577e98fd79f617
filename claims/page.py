"""Fills docs/claims.md from the records.

- `<!-- KIND: BASELINE SYSTEM... -->` to `<!-- end -->` gets that kind of evidence.
- `<!-- claim A beats B C | MEASURE | PAPER'S EFFECT -->`, after a heading, gets its verdict.
- `<!-- summary -->` to `<!-- end -->` gets a row for each claim.
"""

import re
from operator import itemgetter
from pathlib import Path

from claims.evidence import KINDS, Runs, lead_text, pattern_groups, pattern_name
from claims.records import read_hop_information, read_records
from claims.verdicts import FAILS, HOLDS, SEEDS, UNTESTED, Lead, named_pairs, verdict

PAGE = Path(__file__).parents[1] / "docs/claims.md"
_BLOCK = re.compile(r"(<!-- (\w+): ([^>]+) -->\n).*?(<!-- end -->)", re.DOTALL)
_CLAIM = re.compile(r"(### (.+)\n\n.*<!-- claim (.+?) \| (.+?) \| (.+?) -->)\*\*[\w ]+\.\*\*")
_SUMMARY = re.compile(r"(<!-- summary -->\n).*?(<!-- end -->)", re.DOTALL)
_SUMMARY_HEAD = "| claim | measure | the paper | ours | verdict |\n|---|---|---|---|---|\n"


def rebuild_page() -> None:
    folder = PAGE.parent / "plots"
    text = filled(PAGE.read_text(encoding="utf-8"), read_records(), folder)
    PAGE.write_text(text, encoding="utf-8")
    for plot in folder.glob("claims-*.svg"):
        if plot.name not in text:
            plot.unlink()


def filled(text: str, records: Runs, folder: Path) -> str:
    rows = []

    def fill(block: re.Match[str]) -> str:
        start, kind, names, end = block.group(1, 2, 3, 4)
        systems = names.split()
        missing = [name for name in systems if name not in records]
        runs = {name: records[name] for name in systems if name in records}
        plot = folder / f"claims-{kind}-{systems[0]}-{systems[-1]}.svg"
        parts = list(KINDS[kind](runs, plot)) if systems[0] in runs and len(runs) > 1 else []
        if missing:
            parts.append(f"Not run: {', '.join(f'`{name}`' for name in missing)}.")
        shown = (part if isinstance(part, str) else part.render("markdown") for part in parts)
        return start + "".join(f"{part}\n\n" for part in shown) + end

    def judge(match: re.Match[str]) -> str:
        start, title, claim, measure, paper = match.group(1, 2, 3, 4, 5)
        found, ours = (_comparisons if " beats " in claim else _pattern)(claim, records)
        anchor = re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
        rows.append(f"| [{title}](#{anchor}) | {measure} | {paper} | {ours} | {found} |\n")
        return f"{start}**{found}.**"

    text = _CLAIM.sub(judge, _BLOCK.sub(fill, text))
    return _SUMMARY.sub(
        lambda block: "".join([block[1], _SUMMARY_HEAD, *rows, "\n", block[2]]), text
    )


def _comparisons(claim: str, records: Runs) -> tuple[str, str]:
    """The verdict, and the smallest lead on the test set."""
    pairs = named_pairs(claim, records)
    if (found := verdict(pairs)) == UNTESTED:
        return found, ""
    return found, lead_text(min(Lead.of(*pair, "test") for pair in pairs))


def _pattern(claim: str, records: Runs) -> tuple[str, str]:
    """`PATTERN stands out in SYSTEM...` if it tells the most, and has a component of its own."""
    name, systems = claim.split(" stands out in ")
    runs = [records.get(system, []) for system in systems.split()]
    if min(map(len, runs)) < SEEDS:
        return UNTESTED, ""
    apart = [[name] in pattern_groups(run) for own in runs for run in own]
    tells_most = pattern_name(max(read_hop_information("en"), key=itemgetter("gain"))) == name
    return HOLDS if tells_most and all(apart) else FAILS, f"{sum(apart)} of {len(apart)}"
