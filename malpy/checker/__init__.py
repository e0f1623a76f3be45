"""Rechecks answers, with no search and no solver. It imports only the model and the notation."""
