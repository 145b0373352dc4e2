"""Values that arrive as text, with no validation behind them."""

import math
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import ProhibitNullCharactersValidator
from django.db import models

from collection.models.fields import Numbers, split_numbers

Fields = Mapping[str, str | None]

MISSING = {"", "(null)", "null", "nan", "na", "n/a", "none", "\\n"}
TRUTH = {"true": "1", "false": "0"}


@dataclass
class Remarks:
    """How a stored row differs from its record. A repair keeps the meaning; a loss does not."""

    repairs: list[str] = field(default_factory=list)
    losses: list[str] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.repairs or self.losses)

    def __str__(self) -> str:
        return " ".join(self.losses + self.repairs)


def number(text: str | None) -> float | None:
    """With a decimal point or a decimal comma. Raises ValueError with a message."""
    plain = (text or "").strip().lower()
    if plain in MISSING:
        return None
    with suppress(ValueError):
        if math.isfinite(value := float(TRUTH.get(plain, plain).replace(",", "."))):
            return value
    raise ValueError(f"{plain[:30]!r} is not a number.")


def whole_number(text: str | None) -> int | None:
    value = number(text)
    if value is not None and not value.is_integer():
        raise ValueError(f"{value:g} is not a whole number.")
    return None if value is None else int(value)


def number_list(text: str | None) -> Numbers:
    if text is None or text.strip() in ("", "(null)"):
        return []
    if "." in text:
        with suppress(ValueError, RecursionError):  # The usual form has a much faster reader.
            numbers = split_numbers(text)
            if set(map(type, numbers)) <= {float, type(None)}:
                return numbers
    # Without a point anywhere, a comma between two digits is a decimal comma.
    items = text.strip("[], ").split("," if "." in text else ", ")
    return [number(item) for item in items if item]


def read_columns(
    model: type[models.Model], names: Iterable[str], fields: Fields, remarks: Remarks
) -> dict[str, Any]:
    """The values that the model's columns can hold. Each that they cannot is noted as a loss."""
    values = {}
    for name in names:
        try:
            if (value := _cleaned(model, name, fields.get(name))) is not None:
                values[name] = value
        except ValueError as error:
            remarks.losses.append(f"{name}: {error}")
        except ValidationError as error:
            remarks.losses.append(f"{name}: {' '.join(error.messages)[:200]}")
    return values


@lru_cache(maxsize=4096)  # Most columns repeat a few values.
def _cleaned(model: type[models.Model], name: str, text: str | None) -> Any:
    column = model._meta.get_field(name)
    assert isinstance(column, models.Field)
    value = _typed(column, text)
    return value if value in (None, "") else column.clean(value, None)


def _typed(column: "models.Field[Any, Any]", text: str | None) -> Any:
    if isinstance(column, models.FloatField):
        return number(text)
    if isinstance(column, models.IntegerField | models.BooleanField):
        return whole_number(text)
    if text:
        ProhibitNullCharactersValidator()(text)
    return text
