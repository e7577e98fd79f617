"""The two papers' claims, tested on the open English corpus. docs/claims.md has the results."""
