"""The right buy: what a design costs to own, against a box and against renting."""
