"""Pages for the browser. They hold no rules."""
