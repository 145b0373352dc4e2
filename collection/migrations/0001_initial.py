import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import collection.models.design
import collection.models.enrolments
import collection.models.fields
import collection.models.participants
import collection.models.recruiting


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="ConsentVersion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "number",
                    models.PositiveIntegerField(help_text="Counts from 1 within the study."),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("consent_text", models.TextField()),
            ],
            options={
                "db_table": "consent_versions",
            },
        ),
        migrations.CreateModel(
            name="DesignVersion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "number",
                    models.PositiveIntegerField(help_text="Counts from 1 within the study."),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("mode", models.CharField(default="taps", max_length=5)),
                ("voice_methods", models.CharField(default="", max_length=100)),
                ("voice_articulations", models.CharField(default="", max_length=10)),
                ("own_songs", models.PositiveSmallIntegerField(default=0)),
                ("conditions", models.CharField(max_length=10)),
                ("songs_per_participant", models.PositiveSmallIntegerField(null=True)),
                ("time_limit_minutes", models.PositiveSmallIntegerField(null=True)),
                ("practice_trials", models.PositiveSmallIntegerField()),
                ("practice_titles", models.JSONField(default=list)),
                ("instructions", models.TextField()),
                ("extra_questions", models.TextField()),
            ],
            options={
                "db_table": "design_versions",
            },
        ),
        migrations.CreateModel(
            name="Enrolment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("preview", models.BooleanField(default=False)),
                ("token_hash", models.CharField(max_length=64, unique=True)),
                (
                    "session_id",
                    models.CharField(default=collection.models.participants.new_id, max_length=100),
                ),
                ("experimenter_id", models.CharField(blank=True, max_length=255)),
                (
                    "voice_consent",
                    models.BooleanField(default=False, help_text="They agreed to be recorded."),
                ),
                (
                    "created_at",
                    models.DateTimeField(auto_now_add=True, help_text="When they consented."),
                ),
                (
                    "steps_done",
                    models.PositiveIntegerField(default=0, help_text="Over the whole session."),
                ),
                ("stage", models.CharField(default="welcome", max_length=10)),
                (
                    "step",
                    models.CharField(
                        blank=True, help_text="The one that they are at.", max_length=20
                    ),
                ),
                (
                    "seconds_spent",
                    models.PositiveIntegerField(default=0, help_text="Without long breaks."),
                ),
                ("last_seen_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("planned_trials", models.PositiveIntegerField(default=0)),
                ("expected_tasks", models.PositiveIntegerField(default=0)),
                (
                    "outcome",
                    models.CharField(
                        choices=[
                            ("in_progress", "In progress"),
                            ("completed", "Completed"),
                            ("no_sound", "Could not hear"),
                            ("withdrawn", "Withdrawn"),
                        ],
                        default="in_progress",
                        max_length=12,
                    ),
                ),
                ("ended_at", models.DateTimeField(null=True)),
                (
                    "completion_code",
                    models.CharField(default=collection.models.enrolments.new_code, max_length=10),
                ),
                (
                    "consent",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        to="collection.consentversion",
                    ),
                ),
                (
                    "design",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        to="collection.designversion",
                    ),
                ),
            ],
            options={
                "db_table": "enrolments",
            },
        ),
        migrations.CreateModel(
            name="Participant",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "age",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(120),
                        ],
                    ),
                ),
                ("gender", models.CharField(blank=True, max_length=100, null=True)),
                (
                    "listening_habits",
                    models.FloatField(
                        blank=True,
                        help_text="0 (never) to 5 (all the time).",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(5),
                        ],
                    ),
                ),
                (
                    "instrument_training",
                    models.FloatField(
                        blank=True,
                        help_text="0 (none) to 5 (professional).",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(5),
                        ],
                    ),
                ),
                (
                    "theory_training",
                    models.FloatField(
                        blank=True,
                        help_text="0 (none) to 5 (professional).",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(5),
                        ],
                    ),
                ),
                (
                    "handedness",
                    models.IntegerField(
                        blank=True, choices=[(-1, "Left"), (0, "Both"), (1, "Right")], null=True
                    ),
                ),
                (
                    "tone_deaf",
                    models.IntegerField(
                        blank=True, choices=[(-1, "Unsure"), (0, "No"), (1, "Yes")], null=True
                    ),
                ),
                (
                    "arrhythmic",
                    models.IntegerField(
                        blank=True, choices=[(-1, "Unsure"), (0, "No"), (1, "Yes")], null=True
                    ),
                ),
                (
                    "user_id",
                    models.CharField(
                        default=collection.models.participants.new_id, max_length=100, unique=True
                    ),
                ),
                ("native_language", models.CharField(blank=True, max_length=100, null=True)),
                ("specific_training", models.TextField(blank=True, max_length=2000, null=True)),
                (
                    "preview",
                    models.BooleanField(
                        default=False, help_text="An experimenter trying the study."
                    ),
                ),
                (
                    "may_reuse",
                    models.BooleanField(default=False, help_text="Their takes may improve search."),
                ),
                (
                    "may_publish",
                    models.BooleanField(default=False, help_text="Their data may be published."),
                ),
            ],
            options={
                "db_table": "users",
            },
        ),
        migrations.CreateModel(
            name="Recording",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("sha256", models.CharField(max_length=64, unique=True)),
                ("file", models.FileField(max_length=200, upload_to="songs")),
                ("content_type", models.CharField(max_length=50)),
            ],
            options={
                "db_table": "recordings",
            },
        ),
        migrations.CreateModel(
            name="Revision",
            fields=[
                ("topic", models.CharField(max_length=20, primary_key=True, serialize=False)),
                ("token", models.CharField(max_length=16)),
            ],
            options={
                "db_table": "revisions",
            },
        ),
        migrations.CreateModel(
            name="Task",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("version_number", models.CharField(blank=True, max_length=50)),
                ("session_id", models.CharField(blank=True, max_length=100)),
                ("experimenter_id", models.CharField(blank=True, max_length=255)),
                ("task_order", models.IntegerField(blank=True, null=True)),
                ("device_type", models.CharField(blank=True, max_length=100)),
                (
                    "song_familiarity",
                    models.FloatField(
                        blank=True,
                        help_text="0 (not at all) to 5; asked after the long-term memory task.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(5),
                        ],
                    ),
                ),
                (
                    "with_music",
                    models.IntegerField(
                        choices=[(0, "Long-term memory"), (1, "Short-term memory")], null=True
                    ),
                ),
                (
                    "audio_helpful",
                    models.IntegerField(
                        blank=True,
                        choices=[
                            (0, "Not Asked"),
                            (1, "More Detail"),
                            (2, "Wrong Song"),
                            (3, "Recognised"),
                            (4, "Knew It"),
                            (5, "Still Unknown"),
                            (6, "Learned It"),
                        ],
                        null=True,
                    ),
                ),
                ("tap_data", collection.models.fields.NumberListField(blank=True, default=list)),
                (
                    "tap_off_data",
                    collection.models.fields.NumberListField(blank=True, default=list),
                ),
                ("tap_x_data", collection.models.fields.NumberListField(blank=True, default=list)),
                ("tap_y_data", collection.models.fields.NumberListField(blank=True, default=list)),
                (
                    "tap_off_x_data",
                    collection.models.fields.NumberListField(blank=True, default=list),
                ),
                (
                    "tap_off_y_data",
                    collection.models.fields.NumberListField(blank=True, default=list),
                ),
                (
                    "upload_id",
                    models.CharField(help_text="Made by the client.", max_length=100, unique=True),
                ),
                (
                    "digest",
                    models.CharField(help_text="Of the content as first sent.", max_length=32),
                ),
                (
                    "received_at",
                    models.DateTimeField(default=django.utils.timezone.now, editable=False),
                ),
                ("preview", models.BooleanField(default=False)),
                ("tap_count", models.IntegerField(default=0)),
                (
                    "sung",
                    models.BooleanField(
                        default=False, help_text="It has a VoiceTake in place of taps."
                    ),
                ),
                ("excluded", models.BooleanField(default=False)),
                (
                    "cue",
                    models.CharField(
                        blank=True,
                        choices=[("lyrics", "Lyrics"), ("title", "Title")],
                        max_length=10,
                    ),
                ),
                ("pad_width", models.FloatField(blank=True, null=True)),
                ("pad_height", models.FloatField(blank=True, null=True)),
                ("pointer_type", models.CharField(blank=True, max_length=20)),
                ("clock_step_ms", models.FloatField(blank=True, null=True)),
                ("input_lag_ms", models.FloatField(blank=True, null=True)),
                ("interruptions", models.JSONField(blank=True, default=list)),
                (
                    "plays",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        help_text="Times that the clip had started before this take.",
                        null=True,
                    ),
                ),
                (
                    "flags",
                    models.CharField(
                        blank=True,
                        help_text="Names of quality flags, separated by spaces.",
                        max_length=200,
                    ),
                ),
                (
                    "rhythm_digest",
                    models.BigIntegerField(
                        blank=True,
                        db_index=True,
                        help_text="Equal for takes that are copies.",
                        null=True,
                    ),
                ),
            ],
            options={
                "db_table": "tasks",
            },
        ),
        migrations.CreateModel(
            name="Recruit",
            fields=[
                (
                    "enrolment",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="collection.enrolment",
                    ),
                ),
                ("recruiter_id", models.CharField(blank=True, max_length=100)),
                ("digest", models.CharField(max_length=64, unique=True)),
                (
                    "parameters",
                    models.JSONField(default=dict, help_text="Others that the preset keeps."),
                ),
            ],
            options={
                "db_table": "recruits",
            },
        ),
        migrations.AddField(
            model_name="enrolment",
            name="participant",
            field=models.OneToOneField(
                null=True, on_delete=django.db.models.deletion.SET_NULL, to="collection.participant"
            ),
        ),
        migrations.CreateModel(
            name="Song",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("filename", models.CharField(blank=True, max_length=255)),
                ("song_title", models.CharField(max_length=255, unique=True, verbose_name="title")),
                ("artist", models.CharField(blank=True, max_length=255)),
                ("year", models.IntegerField(blank=True, null=True)),
                (
                    "start_time",
                    models.FloatField(
                        blank=True, help_text="Seconds into the whole song.", null=True
                    ),
                ),
                (
                    "end_time",
                    models.FloatField(
                        blank=True, help_text="Seconds into the whole song.", null=True
                    ),
                ),
                (
                    "song_section",
                    models.CharField(
                        blank=True,
                        choices=[("MT", "Main Theme"), ("C", "Chorus"), ("O", "Other")],
                        max_length=20,
                    ),
                ),
                ("lyrics", models.TextField(blank=True)),
                ("score_image", models.FileField(blank=True, max_length=200, upload_to="scores")),
                (
                    "published",
                    models.BooleanField(
                        default=False, help_text="Anyone can find and play its notes."
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "recording",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="collection.recording",
                    ),
                ),
            ],
            options={
                "db_table": "songs",
            },
        ),
        migrations.CreateModel(
            name="Melody",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "position",
                    models.PositiveSmallIntegerField(
                        default=0, help_text="The likeliest comes first."
                    ),
                ),
                ("label", models.CharField(blank=True, max_length=100)),
                (
                    "in_use",
                    models.BooleanField(default=True, help_text="Searched, and scored against."),
                ),
                ("packed_notes", models.BinaryField()),
                (
                    "song",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="melodies",
                        to="collection.song",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "melodies",
                "db_table": "melodies",
            },
        ),
        migrations.CreateModel(
            name="Stimulus",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("title", models.CharField(max_length=255)),
                ("artist", models.CharField(blank=True, max_length=255)),
                ("year", models.IntegerField(null=True)),
                ("lyrics", models.TextField(blank=True)),
                (
                    "packed_notes",
                    models.BinaryField(help_text="Played if there is no recording.", null=True),
                ),
                ("score_image", models.FileField(blank=True, max_length=200, upload_to="")),
                (
                    "recording",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="collection.recording",
                    ),
                ),
                (
                    "song",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="stimuli",
                        to="collection.song",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "stimuli",
                "db_table": "stimuli",
            },
        ),
        migrations.CreateModel(
            name="Study",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "mode",
                    models.CharField(
                        choices=[
                            ("taps", "Tapped melodies"),
                            ("voice", "Sung, hummed or whistled melodies (needs HTTPS)"),
                        ],
                        default="taps",
                        help_text="A voice study has no memory conditions and no practice trials.",
                        max_length=5,
                        verbose_name="what to collect",
                    ),
                ),
                (
                    "voice_methods",
                    models.CharField(
                        default="hummed, whistled, ta, own",
                        help_text="For a voice study. Any of: hummed, whistled, ta, own (their choice), words.",
                        max_length=100,
                        validators=[collection.models.design.validate_methods],
                        verbose_name="ways to perform a theme",
                    ),
                ),
                (
                    "voice_articulations",
                    models.CharField(
                        choices=[
                            ("both", "Each method legato and detached"),
                            ("legato", "Legato only"),
                            ("detached", "Detached only"),
                        ],
                        default="both",
                        help_text="For a voice study.",
                        max_length=10,
                        verbose_name="articulations",
                    ),
                ),
                (
                    "own_songs",
                    models.PositiveSmallIntegerField(
                        default=2,
                        help_text="For a voice study: how many follow the given themes.",
                        validators=[django.core.validators.MaxValueValidator(20)],
                        verbose_name="songs of their own choice",
                    ),
                ),
                (
                    "conditions",
                    models.CharField(
                        choices=[
                            ("both", "From the lyrics, then after hearing the clip"),
                            ("long_term", "From the lyrics only (long-term memory)"),
                            ("short_term", "After hearing the clip only (short-term memory)"),
                        ],
                        default="both",
                        max_length=10,
                        verbose_name="memory conditions",
                    ),
                ),
                (
                    "songs_per_participant",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        help_text="Empty for all of them. Each person gets the songs with the fewest takes so far.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                    ),
                ),
                (
                    "time_limit_minutes",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        default=45,
                        help_text="No new song starts after this much time in the study. Empty for no limit.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1440),
                        ],
                        verbose_name="time limit in minutes",
                    ),
                ),
                (
                    "practice_trials",
                    models.PositiveSmallIntegerField(
                        default=3,
                        help_text="Up to 3, on nursery tunes. Practice stores no tasks.",
                        validators=[django.core.validators.MaxValueValidator(3)],
                    ),
                ),
                (
                    "instructions",
                    models.TextField(
                        default=collection.models.design.default_instructions,
                        help_text="Shown before practice.",
                        max_length=10000,
                    ),
                ),
                (
                    "extra_questions",
                    models.TextField(
                        blank=True,
                        help_text="One a line, asked after the paper's questionnaire. For a multiple choice, write: Do you sing? | Often | Sometimes | Never",
                        validators=[collection.models.design.validate_questions],
                    ),
                ),
                (
                    "show_results",
                    models.BooleanField(
                        default=True,
                        help_text="The last page shows which songs the computer recognised.",
                    ),
                ),
                (
                    "consent_text",
                    models.TextField(
                        default=collection.models.design.default_consent,
                        help_text="Use the wording that your ethics board approved. Each change is a new version.",
                        max_length=20000,
                    ),
                ),
                (
                    "contact",
                    models.CharField(
                        blank=True,
                        help_text="Whom participants can ask for help, and how.",
                        max_length=200,
                    ),
                ),
                (
                    "recruiter",
                    models.CharField(
                        choices=[
                            ("link", "A plain link or QR code"),
                            ("prolific", "Prolific"),
                            ("mturk", "Amazon Mechanical Turk"),
                            ("sona", "SONA"),
                            ("other", "Another recruiter"),
                        ],
                        default="link",
                        max_length=10,
                    ),
                ),
                (
                    "id_parameter",
                    models.CharField(
                        blank=True,
                        help_text="The URL parameter that holds a participant's id. Empty for the preset's.",
                        max_length=50,
                        validators=[
                            django.core.validators.RegexValidator(
                                "\\A[\\w.-]+\\Z", "Give only the name, such as participant_id."
                            )
                        ],
                    ),
                ),
                (
                    "exit_completed",
                    models.CharField(
                        blank=True,
                        help_text="A URL or a code, revealed once every take is stored. {id} stands for the recruiter's id, and {code} for a code of the participant's own.",
                        max_length=500,
                        validators=[collection.models.recruiting.validate_exit],
                        verbose_name="exit on completion",
                    ),
                ),
                (
                    "exit_no_consent",
                    models.CharField(
                        blank=True,
                        help_text="For those who decline to take part.",
                        max_length=500,
                        validators=[collection.models.recruiting.validate_exit],
                        verbose_name="exit without consent",
                    ),
                ),
                (
                    "exit_no_sound",
                    models.CharField(
                        blank=True,
                        help_text="For those who cannot hear the sound check.",
                        max_length=500,
                        validators=[collection.models.recruiting.validate_exit],
                        verbose_name="exit without sound",
                    ),
                ),
                (
                    "slug",
                    models.SlugField(help_text="The last part of the study's link.", unique=True),
                ),
                ("title", models.CharField(max_length=200)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("draft", "Draft"),
                            ("open", "Open"),
                            ("paused", "Paused"),
                            ("closed", "Closed"),
                        ],
                        default="draft",
                        max_length=10,
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "legacy_key",
                    models.CharField(
                        editable=False,
                        help_text="The unguessable part of the 2013 client's base URL, if the study serves it.",
                        max_length=43,
                        null=True,
                        unique=True,
                    ),
                ),
                (
                    "analysts",
                    models.ManyToManyField(
                        blank=True, related_name="analysed_studies", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "owners",
                    models.ManyToManyField(
                        related_name="owned_studies", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "songs",
                    models.ManyToManyField(
                        blank=True, related_name="studies", to="collection.song"
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "studies",
                "db_table": "studies",
            },
        ),
        migrations.AddField(
            model_name="participant",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="participants",
                to="collection.study",
            ),
        ),
        migrations.AddField(
            model_name="enrolment",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="enrolments",
                to="collection.study",
            ),
        ),
        migrations.AddField(
            model_name="designversion",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="design_versions",
                to="collection.study",
            ),
        ),
        migrations.AddField(
            model_name="consentversion",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="consent_versions",
                to="collection.study",
            ),
        ),
        migrations.CreateModel(
            name="VoiceTake",
            fields=[
                (
                    "task",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="voice",
                        serialize=False,
                        to="collection.task",
                    ),
                ),
                (
                    "step",
                    models.PositiveIntegerField(
                        help_text="Which of the session's, from 0.", null=True
                    ),
                ),
                (
                    "file",
                    models.FileField(
                        help_text="The original bytes.", max_length=200, upload_to="voices"
                    ),
                ),
                ("content_type", models.CharField(max_length=50)),
                ("sample_rate", models.PositiveIntegerField()),
                ("seconds", models.FloatField()),
                (
                    "voice_processing",
                    models.BooleanField(
                        help_text="Whether the browser left any on, such as noise suppression.",
                        null=True,
                    ),
                ),
                (
                    "part",
                    models.CharField(
                        choices=[
                            ("prescribed", "A given theme, in a given way"),
                            ("own_choice", "Their own song and passage"),
                        ],
                        default="prescribed",
                        max_length=10,
                    ),
                ),
                (
                    "method",
                    models.CharField(
                        choices=[
                            ("hummed", "Hummed"),
                            ("whistled", "Whistled"),
                            ("ta", "Sung to “ta”"),
                            ("own", "Their own way"),
                            ("words", "Sung with the words"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "articulation",
                    models.CharField(
                        blank=True,
                        choices=[("legato", "Legato"), ("detached", "Detached")],
                        max_length=10,
                    ),
                ),
                (
                    "passage",
                    models.CharField(
                        blank=True, help_text="In the singer's words.", max_length=200
                    ),
                ),
                (
                    "packed_transcription",
                    models.BinaryField(help_text="NULL until it is made.", null=True),
                ),
                (
                    "transcription_replaced",
                    models.BooleanField(
                        default=False,
                        help_text="The experimenter's own, which is never overwritten.",
                    ),
                ),
            ],
            options={
                "db_table": "voice_takes",
            },
        ),
        migrations.AddField(
            model_name="task",
            name="song",
            field=models.ForeignKey(
                db_column="song_title",
                on_delete=django.db.models.deletion.PROTECT,
                related_name="tasks",
                to="collection.song",
                to_field="song_title",
            ),
        ),
        migrations.AddField(
            model_name="task",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="tasks",
                to="collection.study",
            ),
        ),
        migrations.AddField(
            model_name="task",
            name="user",
            field=models.ForeignKey(
                db_column="user_id",
                on_delete=django.db.models.deletion.CASCADE,
                related_name="tasks",
                to="collection.participant",
                to_field="user_id",
            ),
        ),
        migrations.CreateModel(
            name="Trial",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "position",
                    models.PositiveIntegerField(help_text="From 1; its tasks' task_order."),
                ),
                ("steps", models.JSONField(help_text="The names of its steps, in order.")),
                (
                    "first_step",
                    models.PositiveIntegerField(help_text="How many of the session's come before."),
                ),
                (
                    "plays",
                    models.PositiveSmallIntegerField(
                        default=0, help_text="Times that the clip started."
                    ),
                ),
                ("finished_at", models.DateTimeField(null=True)),
                (
                    "counts_until",
                    models.DateTimeField(
                        help_text="When it stops counting as coverage; NULL once it counts for good.",
                        null=True,
                    ),
                ),
                (
                    "participant",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="trials",
                        to="collection.participant",
                    ),
                ),
                (
                    "song",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="trials",
                        to="collection.song",
                    ),
                ),
                (
                    "stimulus",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, to="collection.stimulus"
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="trials",
                        to="collection.study",
                    ),
                ),
            ],
            options={
                "db_table": "trials",
            },
        ),
        migrations.AddField(
            model_name="task",
            name="trial",
            field=models.ForeignKey(
                blank=True,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="tasks",
                to="collection.trial",
            ),
        ),
        migrations.CreateModel(
            name="Decline",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("step", models.PositiveIntegerField(help_text="Which of the session's, from 0.")),
                (
                    "step_name",
                    models.CharField(help_text="`theme` if it was the whole song.", max_length=30),
                ),
                (
                    "participant",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="declines",
                        to="collection.participant",
                    ),
                ),
                (
                    "trial",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="collection.trial",
                    ),
                ),
            ],
            options={
                "db_table": "declines",
            },
        ),
        migrations.CreateModel(
            name="Answer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveSmallIntegerField()),
                ("question", models.TextField()),
                ("answer", models.TextField(null=True)),
                (
                    "participant",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="answers",
                        to="collection.participant",
                    ),
                ),
            ],
            options={
                "db_table": "answers",
                "unique_together": {("participant", "position")},
            },
        ),
        migrations.CreateModel(
            name="RefusedUpload",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "step",
                    models.PositiveIntegerField(
                        help_text="Which of the session's steps sent it, from 0."
                    ),
                ),
                ("path", models.CharField(max_length=200)),
                ("status", models.PositiveSmallIntegerField()),
                ("reason", models.TextField(blank=True)),
                ("content_type", models.CharField(blank=True, max_length=200)),
                ("body", models.BinaryField()),
                ("digest", models.CharField(max_length=64)),
                ("received_at", models.DateTimeField(auto_now_add=True)),
                (
                    "participant",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="refused_uploads",
                        to="collection.participant",
                    ),
                ),
            ],
            options={
                "db_table": "refused_uploads",
                "unique_together": {("participant", "step", "digest")},
            },
        ),
        migrations.AlterUniqueTogether(
            name="designversion",
            unique_together={("study", "number")},
        ),
        migrations.AlterUniqueTogether(
            name="consentversion",
            unique_together={("study", "number")},
        ),
        migrations.AddIndex(
            model_name="trial",
            index=models.Index(
                fields=["study", "song", "counts_until"], name="trials_study_i_d0910d_idx"
            ),
        ),
        migrations.AlterUniqueTogether(
            name="trial",
            unique_together={("participant", "position")},
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(
                fields=[
                    "study",
                    "song",
                    "preview",
                    "excluded",
                    "with_music",
                    "tap_count",
                    "sung",
                    "flags",
                ],
                name="tasks_counted",
            ),
        ),
        migrations.AddConstraint(
            model_name="task",
            constraint=models.UniqueConstraint(
                condition=models.Q(("trial__isnull", False)),
                fields=("trial", "with_music"),
                name="one_take_for_each_condition",
            ),
        ),
        migrations.AlterUniqueTogether(
            name="decline",
            unique_together={("participant", "step")},
        ),
    ]
