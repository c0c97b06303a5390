"""From files to corpora or predictions, and the catalogue of public data."""

import lazy_loader

# The names are in __init__.pyi. They load lazily, so that the runner can check for the data without importing pandas.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
