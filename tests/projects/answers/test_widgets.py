import pytest
from django import forms

from upstation.projects.answers import widgets


@pytest.mark.parametrize("attrs", [None, {"aria-invalid": "true"}])
def test_a_kept_control_is_the_one_that_django_draws(attrs):
    for value in None, "a", "b", '"><b>', "x" * 500:
        for choices in [("a", "A"), ("b", "<B>")], [("b", "Another B")]:
            kept, plain = widgets.Select({"id": "x"}, choices), forms.Select({"id": "x"}, choices)
            assert kept.render("key", value, attrs) == plain.render("key", value, attrs)
        kept, plain = widgets.TextInput({"placeholder": "8"}), forms.TextInput({"placeholder": "8"})
        assert kept.render("key", value, attrs) == plain.render("key", value, attrs)
