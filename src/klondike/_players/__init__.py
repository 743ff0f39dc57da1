"""Players that see no face-down card and never undo a move."""
