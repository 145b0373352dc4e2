import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("collection", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Score",
            fields=[
                (
                    "task",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="collection.task",
                    ),
                ),
                ("matcher_version", models.CharField(max_length=100)),
                ("truth_version", models.CharField(max_length=16)),
                ("candidates", models.IntegerField()),
                (
                    "rank",
                    models.IntegerField(
                        help_text="By the default matcher; last among its ties.", null=True
                    ),
                ),
                (
                    "ties",
                    models.IntegerField(
                        default=0, help_text="Other songs that matched exactly as well."
                    ),
                ),
                (
                    "rhythm_rank",
                    models.IntegerField(help_text="By the paper's rhythmic contour.", null=True),
                ),
                (
                    "melody_rank",
                    models.IntegerField(help_text="By the paper's melodic contour.", null=True),
                ),
                ("both_rank", models.IntegerField(help_text="By both contours.", null=True)),
            ],
            options={
                "db_table": "scores",
            },
        ),
        migrations.CreateModel(
            name="CrowdTake",
            fields=[
                (
                    "task",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="collection.task",
                    ),
                ),
                (
                    "song",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="crowd_takes",
                        to="collection.song",
                    ),
                ),
            ],
            options={
                "db_table": "crowd_takes",
            },
        ),
    ]
