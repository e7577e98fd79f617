from srl_plugins.corpus import Sentence
from srl_plugins.corpus.overlap import fingerprint


def key(text):
    return fingerprint(Sentence(tuple(text.split())))


def test_tokenization_and_escapes_do_not_matter():
    assert key("`` I ca n't -LRB- re - read -RRB- it ''") == key('" I can\'t ( re-read ) it "')
    assert key("修 好 了 。") == key("修好 了 .")


def test_other_words_do():
    assert key("I can read it") != key("I can't read it")
