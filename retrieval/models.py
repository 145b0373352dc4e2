"""What is derived from tasks. Losing these tables loses nothing: they fill again by themselves."""

from django.db import models

from collection.models import Song, Task

CROWD = "crowd"  # The `Revision` topic of crowd takes.


class Score(models.Model):
    """Where the right song came when a task was ranked against its study's songs.

    Ranks are NULL if the song has no ground truth, or if the matcher does not suit the task.
    """

    task = models.OneToOneField(Task, models.CASCADE, primary_key=True)
    matcher_version = models.CharField(max_length=100)
    truth_version = models.CharField(max_length=16)
    candidates = models.IntegerField()
    rank = models.IntegerField(null=True, help_text="By the default matcher; last among its ties.")
    ties = models.IntegerField(default=0, help_text="Other songs that matched exactly as well.")
    rhythm_rank = models.IntegerField(null=True, help_text="By the paper's rhythmic contour.")
    melody_rank = models.IntegerField(null=True, help_text="By the paper's melodic contour.")
    both_rank = models.IntegerField(null=True, help_text="By both contours.")

    class Meta:
        db_table = "scores"


class CrowdTake(models.Model):
    """A take that serves as a further reference for its song in searches."""

    task = models.OneToOneField(Task, models.CASCADE, primary_key=True)
    song = models.ForeignKey(Song, models.CASCADE, related_name="crowd_takes")

    class Meta:
        db_table = "crowd_takes"
