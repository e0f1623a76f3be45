"""Publishing: the Sphinx extension, the rulebook built with it, and the local page."""
