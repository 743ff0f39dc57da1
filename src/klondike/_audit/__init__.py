"""Single deals and positions: their story, advice and play, and their grades for lists."""
