"""A proposal as a Word file. It is made from the HTML that the PDF is made from, so the two can't differ."""
