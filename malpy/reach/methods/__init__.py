"""The ways to find a game or to show that there is none. `reach.plan` puts them in order."""
