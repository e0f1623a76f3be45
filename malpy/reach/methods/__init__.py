"""The ways to find a game or to show that there is none, one to a file. `reach.plan` puts them in order."""
