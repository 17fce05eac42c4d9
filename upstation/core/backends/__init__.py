"""Django's database backends, each with the one thing that a site needs added."""
