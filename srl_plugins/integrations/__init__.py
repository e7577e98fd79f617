"""Our models inside other frameworks."""
