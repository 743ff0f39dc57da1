"""The card table that `klondike serve` puts in a browser. docs/card-table.md has its design."""
