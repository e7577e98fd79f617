"""What follows from a sentence's frames and syntax: negation, modals, speakers and short names.

The rules know no language. Each language's closed classes of words are a `Grammar`.
"""

__all__: list[str] = []
