"""The rules of Szalone Małpy (Crazy Monkeys), executable and verified. The board is assumed, unless drawn.

`__init__.pyi` lists the public API. Each name is imported when first used, so `import malpy` loads no solver.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
