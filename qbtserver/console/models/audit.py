"""Who took data out of a study, destroyed some, or let someone else in."""

from __future__ import annotations

from django.contrib.auth.models import User
from django.db import models

from collection.models import Study


class AuditEntry(models.Model):
    class Action(models.TextChoices):
        EXPORT = "export", "Exported"
        ERASE = "erase", "Erased"
        SHARE = "share", "Changed access"

    at = models.DateTimeField(auto_now_add=True)
    action = models.CharField(max_length=10, choices=Action)
    # A name rather than a key, so that the entry outlives the account.
    account_name = models.CharField(max_length=150, blank=True)
    study = models.ForeignKey(Study, models.SET_NULL, null=True, related_name="audit_entries")
    detail = models.TextField()

    class Meta:
        db_table = "audit_log"
        ordering = ("-pk",)

    @classmethod
    def record(cls, action: Action, account: User | None, study: Study | None, detail: str) -> None:
        """No account means the command line, and no study means every study.

        The log outlives an erasure, so `detail` must hold nothing about a participant.
        """
        name = account.get_username() if account else ""
        cls.objects.create(action=action, account_name=name, study=study, detail=detail)
