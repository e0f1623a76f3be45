"""The claims that `malpy verify` runs, a file a topic."""
