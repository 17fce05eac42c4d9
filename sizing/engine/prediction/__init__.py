"""Memory and speed of given hardware, from forms fitted to measurements."""
