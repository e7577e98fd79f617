"""What is known of words: their forms, their rolesets, and what those and their roles mean."""
