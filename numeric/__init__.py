"""The theory at N → ∞: Υ, integrals, drift, fixed points and learning curves.

The public names are listed in ``__init__.pyi``; each loads on first use, so a lookup starts fast.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
