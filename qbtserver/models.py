from django.db import models


class RequestCount(models.Model):
    """How many requests one caller has made in one period, across all workers and replicas."""

    key = models.CharField(max_length=32, primary_key=True, help_text="A keyed hash.")
    count = models.IntegerField(default=0)
    expires = models.BigIntegerField(db_index=True, help_text="Seconds since 1970.")

    class Meta:
        db_table = "request_counts"
