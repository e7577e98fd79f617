"""The documents of GUM 5.1 whose texts are openly licensed, in the split of UD 2.5."""

_DOCUMENTS = {
    "train": {
        "academic": "art census epistemic games implicature lighting replication thrones",
        "bio": "bernoulli enfant galois gordon hadid higuchi holt nida theodorus",
        "interview": "ants brotherhood chomsky cocktail daly dungeon herrick licen mckenzie "
        "messina onion shalev stardust",
        "news": "asylum clock crane election flag hackers ie9 imprisoned korea lanterns "
        "stampede taxes warhol warming worship",
        "voyage": "chatham cleveland cuba fortlee guadeloupe lodz merida phoenix socotra tulsa "
        "york",
    },
    "dev": {
        "academic": "exposure librarians",
        "bio": "byron emperor",
        "interview": "cyclone gaming peres",
        "news": "defector homeopathic iodine",
        "voyage": "athens coron isfahan",
    },
    "test": {
        "academic": "discrimination eegimaa",
        "bio": "dvorak jespersen",
        "interview": "hill libertarian mcguire",
        "news": "expo nasa sensitive",
        "voyage": "oakland thailand vavau",
    },
}


def gum_documents(split: str) -> list[str]:
    genres = _DOCUMENTS[split].items()
    return [f"GUM_{genre}_{name}" for genre, names in genres for name in names.split()]
