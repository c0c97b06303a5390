"""Does a defect predictor's performance hold over time, at every threshold, and for the effort spent?"""

import lazy_loader

__version__ = "0.3.0"

# The names are in __init__.pyi. They load lazily, so that a command or a notebook pays only for what it uses.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
