"""The board as a local page. The script only shows what these modules answer; it knows no rule."""
