"""The two papers' claims, tested on open corpora. docs/claims.md has the results."""
