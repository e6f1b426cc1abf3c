import pytest
from django import forms
from django.http import QueryDict

from campaigns.fields import SingleLineField, UidListField
from campaigns.form_validation import validate_form


class PlainForm(forms.Form):
    title = SingleLineField(5, label="Title")
    hidden = forms.BooleanField(required=False)
    to = UidListField(required=False)


class FieldHookForm(PlainForm):
    def clean_title(self):
        return self.cleaned_data["title"].upper()


class FormHookForm(PlainForm):
    def clean(self):
        return {"title": self.cleaned_data["title"]}


@pytest.mark.parametrize("form_class", [PlainForm, FieldHookForm, FormHookForm])
def test_validate_form_matches_django_for_valid_data(form_class):
    data = QueryDict("title=+a++b&to=x&to=y&hidden=false")
    form = form_class(data)

    assert form.is_valid()
    assert validate_form(form_class, data, None).cleaned_data == form.cleaned_data


def test_validate_form_reports_label_and_name_of_invalid_field():
    form = validate_form(PlainForm, QueryDict("title="), None)

    assert (form.error_message, form.error_field) == ("Title: This field is required.", "title")
