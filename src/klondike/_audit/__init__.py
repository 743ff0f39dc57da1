"""Single deals: their stories and grades, and a game in play for the terminal and the web."""
