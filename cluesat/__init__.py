"""A deduction engine for the board game Clue (Cluedo).

`__init__.pyi` lists the public names, for type checkers and for this module alike. Each is imported when first
used, so that a program, or `cluesat --help`, pays only for what it needs.
"""

import lazy_loader

__version__ = "0.2.0"

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
