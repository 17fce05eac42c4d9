"""Each page of the wizard: what it shows, and what a filled-in form says. No page touches the database."""
