"""The one tokeniser, and a corpus as arrays of token ids."""
