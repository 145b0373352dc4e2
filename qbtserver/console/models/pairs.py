from django.db import models

from collection.models import Song, Task


class PairScore(models.Model):
    """A take's ranks, 1 or 2, against its own song and one rival. Derived, like `Score`."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="pair_scores", db_index=False)
    rival = models.ForeignKey(Song, models.CASCADE, related_name="+")
    version = models.CharField(max_length=32, help_text="Of the matchers and both ground truths.")
    rank = models.SmallIntegerField(null=True)
    rhythm_rank = models.SmallIntegerField(null=True)
    melody_rank = models.SmallIntegerField(null=True)
    both_rank = models.SmallIntegerField(null=True)

    class Meta:
        db_table = "pair_scores"
        constraints = [models.UniqueConstraint(fields=["task", "rival"], name="one_score_a_rival")]
