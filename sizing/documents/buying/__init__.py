"""The right buy, as pages and PDFs show it: the box, the cost of ownership and the comparison."""
