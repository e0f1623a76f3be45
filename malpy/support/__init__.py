"""What every layer needs and no rule of the game touches: messages, errors, files and workers."""
