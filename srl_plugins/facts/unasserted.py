"""Events that a sentence only asks about, or says to have almost happened."""

from srl_plugins.facts.context import SUBJECTS, Context

_QUESTION_WORDS = ("WDT", "WP", "WP$", "WRB")
_SEPARATE_CLAUSES = ("advcl", "parataxis")


def find_unasserted(context: Context) -> set[int]:
    """With the verbs that share their fate, as "escape" does in "did he manage to escape?"."""
    asked = {word for word in context.frames if _is_asked(context, word)}
    found = _with_dependent_verbs(context, asked, "xcomp", "conj")
    if not context.vocabulary.isdisjoint(context.grammar.approximators):
        missed = {word for word in context.frames if _is_approximated(context, word)}
        found |= _with_dependent_verbs(context, missed, "xcomp")
    return found


def _with_dependent_verbs(context: Context, verbs: set[int], *relations: str) -> set[int]:
    """Those without a subject of their own. "Did he stop smoking?" grants the smoking."""
    found: set[int] = set()
    while verbs := verbs - found:  # a predicted parse may have a cycle
        found |= verbs
        verbs = {
            word
            for verb in verbs
            for word in context.dependents(verb, *relations)
            if not context.dependents(word, *SUBJECTS)
            and (context.tags[word] == "VB" or context.relations[word] == "conj")
        }
    return found


def _is_asked(context: Context, verb: int) -> bool:
    """True of "did he resign?". In "why did he resign?" the event is taken for granted."""
    auxiliaries = context.dependents(verb, "aux", "aux:pass")
    subjects = context.dependents(verb, *SUBJECTS) if auxiliaries else []
    if not (subjects and (auxiliary := auxiliaries[0]) < subjects[0] < verb):
        return False
    stop = next((word for word in context.words[verb:] if set(word) <= set(".?!")), "")
    if "?" not in stop and (auxiliary > 0 or "!" in stop):  # "only then did he resign"
        return False
    fronted = (
        word
        for part in context.dependents(verb)
        if part > auxiliary or context.relations[part] not in _SEPARATE_CLAUSES
        for word in range(context.phrase(part)[0], auxiliary)
    )
    return not any(context.tags[word] in _QUESTION_WORDS for word in fronted)


def _is_approximated(context: Context, verb: int) -> bool:
    """True of "he almost fell", but not of "he almost always falls" or "it rose nearly 5%"."""
    return (
        verb - 1 in context.dependents(verb, "advmod")
        and context.words[verb - 1] in context.grammar.approximators
    )
