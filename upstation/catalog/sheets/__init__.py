"""The catalog to and from CSV files and Excel workbooks."""
