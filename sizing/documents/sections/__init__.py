"""A design as plain view objects, with every figure already written out. Pages and PDFs share them."""
