"""The card table that `klondike serve` puts in a browser. docs/play.md has its design."""
