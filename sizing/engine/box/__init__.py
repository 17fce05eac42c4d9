"""A desk-side box: its cards, the parts around them, and what it asks of the room."""
