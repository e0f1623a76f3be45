"""Is this position possible? A game, a certificate, or unknown."""
