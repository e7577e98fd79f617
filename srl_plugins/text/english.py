"""The English words that decide where words and sentences end."""

import re

from srl_plugins.lexicon.word_forms import word_set
from srl_plugins.text.rules import Rules

# No sentence ends in one of these, so none is a noun.
UNFINISHED = word_set(
    """a an the and or but nor of to in on at by for with from as into than that whose which if
    because is are was were be been has have had will would could should may its their our your
    my"""
)

ENGLISH = Rules(
    language="en",
    weights="en",
    leading=word_set(
        """mr mrs ms mx dr drs prof rev hon fr sr messrs mme mlle gov sen rep pres supt atty amb lt
        sgt col gen capt cpl pvt maj adm cmdr brig det insp mt ft v vs cf viz approx appx ca incl
        excl esp resp e.g i.e eg ie a.k.a w.r.t p.s"""
    ),
    also_words=word_set("ms rev hon gov rep gen col ft fr sr det amb pres mt"),
    never_abbreviations=word_set("V CA no"),
    numbered=word_set(
        """no nos nr fig figs art arts sec secs sect ch chap para paras par pt vol vols p pp eq eqs
        eqn ref refs tab ex app cl op ed ser suppl subd reg ext tel est c b d r max min jan feb mar
        apr jun jul aug sep sept oct nov dec"""
    ),
    labels=word_set("fig figs art no sec ch vol eq app ex"),
    letter_label=re.compile(r"[B-HJ-Z]\b|[A-Z]{1,4}-\d|[AI](?=\W\s| (?:for|of|and|in|is|shows)\b)"),
    trailing=word_set(
        """al inc corp co ltd bros plc jr sr ph.d esq st ave blvd rd dept univ assn govt natl intl
        eds ed vol pp ibid id cir ct supp stat fed cong sess cal calif fla conn tex jan feb apr aug
        sep sept oct nov dec tue tues thu thurs fri oz lb lbs tsp tbsp qt hr hrs yr yrs sq sp spp
        var subsp misc avg"""
    ),
    citing=word_set("al st"),
    list_endings=word_set("etc"),
    lettered=word_set(
        """plan vitamin vitamins hepatitis influenza type group class grade category model series
        option phase stage level part section schedule exhibit appendix annex figure table panel row
        point factor protein cytochrome generation war letter team block gate building size degrees
        °"""
    ),
    first_words=word_set(
        """a after all also although an and another any as at because before both but by despite do
        during each even every finally first for from furthermore he her here his how however i if
        in indeed instead it its later let many meanwhile moreover most my neither nevertheless no
        nobody none not nothing now on once one only other others our please she since so some still
        such that the their then there therefore these they this those though thus to today
        unfortunately unlike we what when where while who why with yes yet you your"""
    ),
    always_capitalised=word_set("I"),
    speech_verbs=word_set(
        """said says asked asks replied replies answered cried cries shouted shouts yelled yells
        called whispered whispers exclaimed demanded demands wondered wonders added adds muttered
        murmured snapped screamed inquired enquired repeated continued insisted thought wrote writes
        laughed sighed gasped begged pleaded told"""
    ),
    prefixes=word_set(
        """a e u x agro ante anti arch bi bio co counter cross cyber de eco ex extra inter intra
        macro mega micro mid mini multi neo non over pan para post pre pro pseudo quasi re semi sub
        super tri ultra un uni vice"""
    ),
    coordinators=word_set("and or nor to"),
    page_words=word_set("page p"),
)
