"""Claims that our faster engines play the same game as the model."""
