"""Test vectors: questions about the rules, with the model's answers."""
