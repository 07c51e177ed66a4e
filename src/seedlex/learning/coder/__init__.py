"""A language model as the coder: it drafts terms from a codebook, and codes a random sample of the texts."""
