"""From a design and a sales engineer's adjustments to money."""
