from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile


class LinesField(forms.CharField):
    """Browsers send line ends as CRLF, which would make unchanged wording a new version."""

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.FileField):
    widget = FilesInput

    def clean(self, data: Any, initial: Any = None) -> list[UploadedFile]:
        clean_one = super().clean
        return [clean_one(file) for file in data or [None]]
