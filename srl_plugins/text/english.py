"""The English words that decide where sentences end. All are in lower case."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Abbreviations that lead on to something, and so end no sentence.
LEADING = _words(
    """mr mrs ms mx dr drs prof rev hon fr sr messrs mme mlle gov sen rep pres supt atty amb
    lt sgt col gen capt cpl pvt maj adm cmdr brig det insp mt ft
    v vs cf viz approx appx ca incl excl esp resp e.g i.e eg ie a.k.a w.r.t"""
)
# Of those, the ones that are also words or units, unless they have a capital.
ALSO_WORDS = _words("ms rev hon gov rep gen col ft fr sr det amb pres mt")
# Abbreviations before a number. Elsewhere they are words, or may end a sentence.
NUMBERED = _words(
    """no nos nr fig figs art arts sec secs sect ch chap para paras par pt vol vols p pp eq eqs eqn
    ref refs tab ex app cl op ed ser suppl subd reg ext tel est c b d r max min
    jan feb mar apr jun jul aug sep sept oct nov dec"""
)
# Abbreviations that end a sentence only if a typical first word follows.
TRAILING = _words(
    """al inc corp co ltd bros plc jr sr ph.d esq st ave blvd rd dept univ assn govt natl intl
    eds ed vol pp ibid id cir ct supp stat fed cong sess cal calif fla conn tex
    jan feb apr aug sep sept oct nov dec tue tues thu thurs fri
    oz lb lbs tsp tbsp qt hr hrs yr yrs sq sp spp var subsp misc avg"""
)
# After one of these, a capital letter names a kind, and is nobody's initial.
LETTERED = _words(
    """plan vitamin vitamins hepatitis influenza type group class grade category model series option
    phase stage level part section schedule exhibit appendix annex figure table panel row point
    factor protein cytochrome generation war letter team block gate building size degrees °"""
)
FIRST_WORDS = _words(
    """a after all also although an and another any as at because before both but by despite do
    during each even every finally first for from furthermore he her here his how however i if in
    indeed instead it its later let many meanwhile moreover most my neither nevertheless no nobody
    none not nothing now on once one only other others our please she since so some still such
    that the their then there therefore these they this those though thus to today unfortunately
    unlike we what when where while who why with yes yet you your"""
)
# No sentence or heading ends in one of these.
UNFINISHED = _words(
    """a an the and or but nor of to in on at by for with from as into than that whose which if
    because is are was were be been has have had will would could should may its their our your
    my"""
)
SPEECH_VERBS = _words(
    """said says asked asks replied replies answered cried cries shouted shouts yelled yells called
    whispered whispers exclaimed demanded demands wondered wonders added adds muttered murmured
    snapped screamed inquired enquired repeated continued insisted thought wrote writes laughed
    sighed gasped begged pleaded told"""
)
