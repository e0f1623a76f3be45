"""Claims stated in TOML, as a condition and how often it is to hold. They need no code."""
