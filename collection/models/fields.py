"""The column type of the six tap lists."""

from typing import Any

import orjson
from django.db import models

Numbers = list[float | None]


def join_numbers(numbers: Numbers) -> str:
    listed = orjson.dumps(numbers, option=orjson.OPT_SERIALIZE_NUMPY).decode()
    return listed[1:-1].replace(",", ", ").replace("null", "NaN")


def split_numbers(text: str) -> Numbers:
    return orjson.loads(f"[{text}]".replace("NaN", "null"))


class NumberListField(models.Field):
    """Numbers as the published data set stores them, `0.5, 0.75, NaN`, where NaN is None."""

    def get_internal_type(self) -> str:
        return "TextField"

    def from_db_value(self, value: str | None, *_: Any) -> Numbers | None:
        return self.to_python(value)

    def to_python(self, value: Any) -> Numbers | None:
        return split_numbers(value) if isinstance(value, str) else value

    def get_prep_value(self, value: Any) -> str | None:
        return join_numbers(value) if isinstance(value, list) else value

    def value_to_string(self, obj: models.Model) -> str:
        return join_numbers(self.value_from_object(obj))
