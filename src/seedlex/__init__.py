"""Grow a lexicon from a few seed words and a pile of texts, check it, and apply it fast."""

import lazy_loader

__version__ = "0.4.0"

# The names in `__init__.pyi` load on first use, so that `import seedlex` and `seedlex --help` import no heavy library.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
