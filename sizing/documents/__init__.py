"""From a design to what people read: page sections, drawings, PDFs and spreadsheets."""
