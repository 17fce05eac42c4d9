"""Plain Python with no Django, clock or file: see `sizing.engine.size.size`."""
