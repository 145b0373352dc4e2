"""The names that pages give to stored codes."""

from django import template

from collection.models import Enrolment, Task
from collection.tasks.flags import Flag, explain
from qbtserver.console.progress import place_label

register = template.Library()


@register.filter
def flags(task: Task) -> list[Flag]:
    return explain(task)


@register.filter
def place(enrolment: Enrolment) -> str:
    return place_label(enrolment.stage, enrolment.step)


@register.filter
def minutes(seconds: int) -> int:
    return round(seconds / 60)
