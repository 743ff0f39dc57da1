"""The most cards home, the fewest moves, and why a deal is lost. See docs/best-play.md."""
