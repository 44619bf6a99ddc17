"""Lines as people speak them: one grammar over words, whose synonyms are in a data file."""
