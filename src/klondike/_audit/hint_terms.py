"""What the terminal's hints and the card table's share. Importing this compiles nothing."""

HINT_NODES = 5_000_000
FREE_TRIP = "Going through the stock once shows its cards, and loses no chance."
