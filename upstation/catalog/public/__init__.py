"""What the public pages say, apart from whether it is written as HTML or Markdown."""
