"""The rules of Szalone Małpy (Crazy Monkeys), executable and verified. The board is assumed, unless drawn.

`__init__.pyi` lists the public API. Each name is imported when first used, so `import malpy` loads no solver.
"""

import os

import lazy_loader

# Installed, `spec` and `proofs` lie inside this package. In a checkout they lie beside it.
if not os.path.isdir(os.path.join(__path__[0], "spec")):
    __path__.append(os.path.dirname(__path__[0]))

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
