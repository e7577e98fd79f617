"""The rules, on the stored analyses of `fixtures/analyses.txt` and on random ones."""

from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from srl_plugins.corpus import Argument, Frame
from srl_plugins.corpus.sentence import Syntax
from srl_plugins.facts.saying import Saying, VerbsOfSaying
from srl_plugins.facts.sentence_facts import SentenceFacts
from srl_plugins.lexicon.frame_lexicon import FrameLexicon
from srl_plugins.lexicon.rolesets import Role, Roleset
from tests.data import FIXTURES

CLASSES = {
    **dict.fromkeys(["say.01", "claim.01", "announce.01", "write.01", "add.01"], "say-37.7-1"),
    "ask.01": "inquire-37.1.2",
    "tell.01": "Telling",
    "deny.01": "Statement",
    "accuse.01": "Judgment_communication",
    "add.02": "mix-22.1",
    "show.01": "transfer_mesg-37.1.1",
    "want.01": "want-32.1",
    "estimate.01": "Estimating",
    "talk.01": "talk-37.5",
    "warn.01": "advise-37.9-1",
    "report.01": "say-37.7-1",
}


@cache
def saying():
    rolesets = [Roleset(name, "", ((name[:-3], "v"),), {}, (c,)) for name, c in CLASSES.items()]
    rolesets.append(Roleset("argue.01", "", (("argue", "v"),), {"ARG0": Role("speaker")}))
    classes = "Evidence", "Statement", "indicate-78"
    rolesets.append(Roleset("suggest.01", "", (("suggest", "v"),), {}, classes))
    return VerbsOfSaying(FrameLexicon.build(rolesets, "und"))


def read_frame(line):
    index, roleset, pos, form, *cells = line.split()
    parts = (cell.split("|") for cell in cells)
    pieces = [Argument(int(a), int(b), role, head=int(head)) for role, a, b, head in parts]
    plain = Frame.of_pieces(int(index), pieces)
    return Frame(
        plain.predicate,
        plain.arguments,
        roleset,
        verb_pieces=plain.verb_pieces,
        pos=pos,
        form=None if form == "-" else form,
    )


@cache
def analysis(opening):
    """The words, frames and syntax of the one stored sentence that starts so."""
    blocks = (FIXTURES / "analyses.txt").read_text(encoding="utf-8").split("\n\n")
    (block,) = (block for block in blocks if block.startswith(opening))
    _, line, *frames = block.splitlines()
    words, tags, heads, relations = zip(*(cell.split("|") for cell in line.split()), strict=True)
    return words, list(map(read_frame, frames)), Syntax(tags, list(map(int, heads)), relations)


def facts_of(opening, language="en"):
    words, frames, syntax = analysis(opening)
    return words, SentenceFacts(words, frames, syntax, language, saying())


@pytest.mark.parametrize(
    ("opening", "denied"),
    [
        ("Nobody came", "came stolen"),
        ("No injuries", "injuries reported"),
        ("Neither the bank", "noticed"),
        ("He neither", "confirmed denied"),
        ("None of the workers", "paid"),
        ("She paid no tax", "paid made comment"),
        ("No one was hurt", "hurt"),
        ("They no longer", "sell"),
        ("He left without", "paying"),
        ("At no point", "object"),
        ("Under no circumstances", "pay"),
        ("There was no agreement", "was agreement"),
        ("No decision", "decision made"),
        ("He didn't pay, nor", "pay apologise"),
        ("Nobody wants to sell", "wants"),
        ("No fewer than", ""),
        ("He not only", ""),
        ("She said no", ""),
        ("He ate nothing but", ""),
        ("The man with no name", ""),
        ("The No. 1", ""),
        ("The no-fly", ""),
        ("He stayed, not because", ""),
        ("They will sell, but not until", ""),
        ("She chose not to", "sell"),
        ("The mayor denied", ""),
    ],
)
def test_negated(opening, denied):
    words, facts = facts_of(opening)
    assert [words[word] for word in sorted(facts.negated)] == denied.split()


@pytest.mark.parametrize(
    ("opening", "unasserted"),
    [
        ("Did the minister resign?", "resign"),
        ("Was the bridge destroyed", "destroyed"),
        ("Did the man who robbed", "escape"),
        ("Did she manage to escape and", "manage escape hide"),
        ("Did you know that", "know"),
        ("When the fire started, did", "leave"),
        ('"Has it rained?"', "rained"),
        ("did you pay the bill", "pay"),
        ("They almost lost", "lost"),
        ("The driver nearly managed", "managed stop"),
        ("Why did the minister", ""),
        ("What did she want to", ""),
        ("Only then did", ""),
        ("The minister resigned, didn't", ""),
        ("He almost always", ""),
        ("Prices rose nearly", ""),
    ],
)
def test_unasserted(opening, unasserted):
    words, facts = facts_of(opening)
    assert [words[word] for word in sorted(facts.unasserted)] == unasserted.split()


def test_a_parse_with_a_cycle_has_an_end():
    syntax = Syntax(["RB", "VB", "VB"], [1, 2, 1], ["advmod", "xcomp", "xcomp"])
    facts = SentenceFacts(["almost", "try", "go"], [Frame(1)], syntax, "en", saying())
    assert facts.unasserted == {1, 2}


def test_a_language_without_a_grammar_has_the_negations_that_its_roles_mark():
    assert facts_of("Nobody came", "fi")[1].negated == set()
    assert facts_of("They no longer", "fi")[1].negated == {3}


@pytest.mark.parametrize(
    ("opening", "modals"),
    [
        ("I can't go", {"go": "can", "try": "shall", "help": "would", "see": "will"}),
        ("The plant will close", {"close": "will", "paid": "will"}),
        ("She will buy", {"buy": "will", "sell": "will"}),
        ("He cannot", {"swim": "can"}),
        ("The mayor denied", {}),
    ],
)
def test_modals(opening, modals):
    words, facts = facts_of(opening)
    assert {words[word]: modal for word, modal in facts.modals.items()} == modals


def test_a_modal_that_is_parsed_as_a_main_verb():
    words = ["We", "ought", "to", "pay", "and", "leave"]
    relations = ["nsubj", "root", "mark", "xcomp", "cc", "conj"]
    syntax = Syntax(["PRP", "VBP", "TO", "VB", "CC", "VB"], [1, 1, 3, 1, 5, 3], relations)
    frames = [Frame(word, pos="verb") for word in (1, 3, 5)]
    facts = SentenceFacts(words, frames, syntax, "en", saying())
    assert (facts.modals, facts.modal_verbs) == ({3: "ought", 5: "ought"}, {1})


def test_a_shortened_had_is_no_modal():
    syntax = Syntax(["PRP", "VBD", "VBN"], [2, 2, 2], ["nsubj", "aux", "root"])
    facts = SentenceFacts(["She", "’d", "left"], [Frame(2, pos="verb")], syntax, "en", saying())
    assert facts.modals == {}


@pytest.mark.parametrize(
    ("opening", "speakers"),
    [
        ("The mayor denied", {"took": "The mayor"}),
        ('"We sold', {"sold": "Ann Lee , the chief executive"}),
        ("The plant will close", dict.fromkeys(["close", "be", "paid"], "the minister")),
        ("Prices, the bank", dict.fromkeys(["Prices", "fall"], "the bank")),
        ("According to police", {"fled": "police"}),
        ("The driver fled", {"fled": "a police report"}),
        ("Police said that", {"claimed": "Police", "saw": "the witness"}),
        ("The minister, who", {"rise": "The minister"}),
        ("The firm said", dict.fromkeys(["had", "sold", "cut"], "The firm")),
        ("Prosecutors accused", {"taking": "Prosecutors"}),
        ("She told him", {"leave": "She"}),
        ("He is said to", {}),
        ("He never said", {}),
        ("She wrote a book", {}),
        ("Smith wants", {}),
        ("The figures suggest", {}),
        ("Researchers suggest", {"hunt": "Researchers"}),
        ("The union estimates", {"left": "The union"}),
        ("They talked about", {}),
        ("She warned against", {}),
        ("Asked why he", {"rained": "the mayor"}),
        ("As the paper reported", {"closed": "the paper"}),
        ("Lee said of", {"worked": "Lee"}),
        ('"Who sold', {"sold": "student Ann Lee"}),
        ('"Owls hunt," said', {"hunt": "Lee"}),
        ('"I will tell', dict.fromkeys(["tell", "won"], "Lee")),
        ("The owner said", dict.fromkeys(["sank", "drowned"], "The owner")),
        ("After leaving", {"won": "Lee"}),
        ("The vet can say", {}),
        ("The first reaction", {}),
        ("Ann shrugged", {"tried": "Ann"}),
    ],
)
def test_speakers(opening, speakers):
    words, facts = facts_of(opening)
    found = {words[word]: " ".join(words[slice(*run)]) for word, run in facts.speakers.items()}
    assert found == speakers


def test_a_quotation_after_a_colon_needs_no_role():
    words = ["Ann", "said", ":", "“", "Owls", "hunt", ".", "”"]
    frames = [Frame(1, (Argument(0, 1, "ARG0"),), "say.01"), Frame(5)]
    assert SentenceFacts(words, frames, None, "en", saying()).speakers == {5: (0, 1)}


def test_a_speaker_in_the_middle_has_both_halves():
    words = ["If", "owls", "hunt", ",", "Ann", "said", ",", "mice", "hide"]
    said = Frame(5, (Argument(4, 5, "ARG0"), Argument(7, 9, "ARG1")), "say.01", form="active")
    facts = SentenceFacts(words, [Frame(2), said, Frame(8)], None, "en", saying())
    assert facts.speakers == {2: (4, 5), 8: (4, 5)}


def test_a_citation_names_the_speaker():
    words = ["“", "Owls", "hunt", "”", "(", "Lee", ",", "2001", ")"]
    tags = ["``", "NNS", "VBP", "''", "-LRB-", "NNP", ",", "CD", "-RRB-"]
    relations = ["punct", "nsubj", "root", "punct", "punct", "dep", "punct", "nummod", "punct"]
    syntax = Syntax(tags, [2] * len(words), relations)
    assert SentenceFacts(words, [Frame(2)], syntax, "en", saying()).speakers == {2: (5, 6)}


def test_the_parse_gives_a_clause_that_the_roles_missed():
    words, frames, syntax = analysis("The mayor denied")
    frames = [Frame(2, frames[0].arguments[:1], "deny.01"), frames[1]]
    assert SentenceFacts(words, frames, syntax, "en", saying()).speakers == {5: (0, 2)}


def test_any_verb_can_close_a_quotation():
    words = ["“", "Owls", "hunt", ",", "”", "it", "found"]
    frames = [Frame(2), Frame(6, (Argument(1, 3, "ARG1"), Argument(5, 6, "ARG0")), pos="verb")]
    assert SentenceFacts(words, frames, None, "en", saying()).speakers == {2: (5, 6)}


def test_verbs_of_saying_come_from_the_frame_files():
    names = "say.01", "deny.01", "argue.01", "show.01", "want.01", "add.02", "blorp.01", None
    assert [name for name in names if saying().kind(name) is Saying.CLAUSES] == list(names[:3])
    assert [name for name in names if saying().kind(name) is Saying.STATEMENTS] == ["add.02"]
    assert not VerbsOfSaying(None).kind("say.01")


@pytest.mark.parametrize(
    ("opening", "parents"),
    [
        ("The mayor denied", {"took": ("denied", "ARG1")}),
        ("Smith wants", {"try": ("wants", "ARG1"), "sell": ("try", "ARG1")}),
        ("The troubled", {"lost": ("cut", "ARG0")}),
        ("She paid no tax", {"comment": ("made", "ARGM-PRR")}),
    ],
)
def test_parents(opening, parents):
    words, facts = facts_of(opening)
    assert {words[w]: (words[at], role) for w, (at, role) in facts.parents.items()} == parents


@pytest.mark.parametrize(
    ("opening", "names"),
    [
        ("The troubled", ["Royal Mail", "jobs"]),
        ("The Bank of England", ["Bank of England and European Central Bank", "rates"]),
        ("Neither the bank", ["bank nor auditors", "fraud"]),
        ("No one was hurt", ["No one"]),
        ("The no-fly", ["no - fly zone", "civilians"]),
        ("The man with", ["man", "sheriff"]),
        (
            "Prime Minister",
            ["Prime Minister Theresa May and President Barack Obama", "New York", "Monday"],
        ),
    ],
)
def test_short_names(opening, names):
    words, facts = facts_of(opening)
    runs = map(facts.short_name, analysis(opening)[1][-1].arguments)
    assert [" ".join(w for start, end in some for w in words[start:end]) for some in runs] == names


@pytest.mark.parametrize("opening", ["The union called off", "The union called the"])
def test_particles(opening):
    frames = analysis(opening)[1]
    assert list(map(facts_of(opening)[1].particles, frames)) == [["off"], []]


WORDS = "no nobody nor not longer according to , \" “ ” ' - ; : wo Bank of said ( that as ? almost"
RELATIONS = "det case conj cc compound amod nmod nsubj cop aux acl advmod parataxis fixed appos"
RELATIONS += " root mark ccomp xcomp"
ROLES = "ARG0 ARG1 R-ARG0 C-ARG1 ARGM-ADV ARGM-NEG ARGM-MOD ARGM-LVB"


@st.composite
def random_analyses(draw):
    words = draw(st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=9))
    place = st.integers(0, len(words) - 1)

    def each(values):
        return st.lists(values, min_size=len(words), max_size=len(words))

    def argument(role, places):
        start, head, last = sorted(places)
        return Argument(start, last + 1, role, head=head)

    arguments = st.builds(argument, st.sampled_from(ROLES.split()), st.tuples(place, place, place))
    frames = [
        Frame(word, tuple(sorted(draw(st.lists(arguments, max_size=3)))), "say.01", pos="verb")
        for word in sorted(draw(st.sets(place)))
    ]
    tags = each(st.sampled_from(["VB", "VBD", "NNP", "HYPH"]))
    syntax = st.builds(Syntax, tags, each(place), each(st.sampled_from(RELATIONS.split())))
    return words, frames, draw(st.none() | syntax)


@settings(max_examples=300)
@given(random_analyses())
def test_any_prediction_gives_sound_facts_even_if_its_heads_form_cycles(found):
    words, frames, syntax = found
    facts = SentenceFacts(words, frames, syntax, "en", saying())
    facts.speech(str, runs_on=False)
    for frame in frames:
        line = [frame.predicate]
        while line[-1] in facts.parents:
            line.append(facts.parents[line[-1]].predicate)
            assert len(line) <= len(frames)
        for argument in frame.arguments:
            places = [word for run in facts.short_name(argument) for word in range(*run)]
            assert argument.head in places
            assert places == sorted(set(places) & set(range(argument.start, argument.end)))
    assert all(0 <= start < end <= len(words) for start, end in facts.speakers.values())
