"""Who wins when both sides play as well as they can."""
