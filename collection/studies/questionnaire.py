"""The answers that the questionnaire offers. They are stored in English, whatever is shown."""

from django.utils.translation import gettext_noop

GENDERS = (
    gettext_noop("Female"),
    gettext_noop("Male"),
    gettext_noop("Non-binary"),
    gettext_noop("Other"),
)

# Suggestions: a participant may type any other.
LANGUAGES = (
    "Arabic", "Bengali", "Cantonese", "Chinese", "Czech", "Danish", "Dutch", "English", "Finnish",
    "French", "German", "Greek", "Hebrew", "Hindi", "Hungarian", "Italian", "Japanese", "Javanese",
    "Korean", "Malay/Indonesian", "Mandarin", "Marathi", "Norwegian", "Persian", "Polish",
    "Portuguese", "Punjabi", "Romanian", "Russian", "Spanish", "Swahili", "Swedish", "Tagalog",
    "Tamil", "Telugu", "Thai", "Turkish", "Ukrainian", "Urdu", "Vietnamese", "Other",
)  # fmt: skip
