"""How many positions there are: counted exactly, or sampled."""
