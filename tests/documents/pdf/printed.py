import io

from pypdf import PdfReader


class Printed:
    def __init__(self, pdf):
        assert pdf.warning == ""
        self.reader = PdfReader(io.BytesIO(pdf.content))
        self.pages = [" ".join(page.extract_text().split()) for page in self.reader.pages]
        self.text = " ".join(self.pages)
        marks = [mark for mark in self.reader.outline if not isinstance(mark, list)]
        self.bookmarks = {mark.title: self.reader.get_destination_page_number(mark) for mark in marks}

    def has(self, phrase):
        """Whatever the line breaks."""
        return "".join(phrase.split()) in self.text.replace(" ", "")
