"""The four questions, one to a page, and the page that checks them."""
