import django.db.models.deletion
from django.db import migrations, models

import qbtserver.console.models.surveys


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("collection", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="AuditEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(auto_now_add=True)),
                (
                    "action",
                    models.CharField(
                        choices=[
                            ("export", "Exported"),
                            ("erase", "Erased"),
                            ("share", "Changed access"),
                        ],
                        max_length=10,
                    ),
                ),
                ("account_name", models.CharField(blank=True, max_length=150)),
                ("detail", models.TextField()),
                (
                    "study",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="audit_entries",
                        to="collection.study",
                    ),
                ),
            ],
            options={
                "db_table": "audit_log",
                "ordering": ("-pk",),
            },
        ),
        migrations.CreateModel(
            name="Survey",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "key",
                    models.CharField(
                        default=qbtserver.console.models.surveys.new_key, max_length=16, unique=True
                    ),
                ),
                ("is_open", models.BooleanField(default=True)),
                ("songs", models.ManyToManyField(related_name="surveys", to="collection.song")),
                (
                    "study",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, to="collection.study"
                    ),
                ),
            ],
            options={
                "db_table": "surveys",
            },
        ),
        migrations.CreateModel(
            name="PairScore",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "version",
                    models.CharField(
                        help_text="Of the matchers and both ground truths.", max_length=32
                    ),
                ),
                ("rank", models.SmallIntegerField(null=True)),
                ("rhythm_rank", models.SmallIntegerField(null=True)),
                ("melody_rank", models.SmallIntegerField(null=True)),
                ("both_rank", models.SmallIntegerField(null=True)),
                (
                    "rival",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="collection.song",
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pair_scores",
                        to="collection.task",
                    ),
                ),
            ],
            options={
                "db_table": "pair_scores",
                "constraints": [
                    models.UniqueConstraint(fields=("task", "rival"), name="one_score_a_rival")
                ],
            },
        ),
        migrations.CreateModel(
            name="SurveyAnswer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "reply",
                    models.UUIDField(
                        help_text="Made with the form, so that sending it twice counts once."
                    ),
                ),
                ("knows", models.SmallIntegerField(choices=[(1, "Yes"), (0, "Maybe"), (-1, "No")])),
                (
                    "song",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="collection.song"
                    ),
                ),
                (
                    "survey",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="answers",
                        to="console.survey",
                    ),
                ),
            ],
            options={
                "db_table": "survey_answers",
                "constraints": [
                    models.UniqueConstraint(
                        fields=("survey", "reply", "song"), name="one_answer_a_song"
                    )
                ],
            },
        ),
    ]
