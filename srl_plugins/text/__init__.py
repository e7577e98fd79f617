"""Raw text: words, sentences and lemmas, with nothing to download."""
