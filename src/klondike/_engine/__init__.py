"""The rules again, compiled for speed. The referee checks them, and shares no move logic."""
