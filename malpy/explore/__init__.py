"""What can follow a position, and counts over all of them."""
