"""`{% load documents %}`"""

import re

from django import template
from django.template.defaultfilters import linebreaksbr
from django.utils.html import format_html_join
from django.utils.safestring import SafeString

from sizing.documents import direction

register = template.Library()
register.filter("left_to_right", direction.left_to_right, is_safe=True)


@register.filter
def own_words(text: str) -> SafeString:
    """A person's paragraphs, each in the direction of its script."""
    paragraphs = filter(None, (each.strip() for each in re.split(r"\n\s*\n", text)))
    return format_html_join(
        "",
        '<p dir="{}">{}</p>',
        (
            ("rtl" if direction.reads_right_to_left(each) else "ltr", linebreaksbr(each))
            for each in paragraphs
        ),
    )
