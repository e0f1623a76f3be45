"""The board as plain values: fields, tokens, layouts and their drawings. No rule of play is here."""
