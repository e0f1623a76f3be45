"""Claims about the game itself."""
