"""What follows from a board without any search: counts, and the colours of face-down monkeys."""
