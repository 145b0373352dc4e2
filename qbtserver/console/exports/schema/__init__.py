"""Every exported table, as data. The writers and the codebook all read these descriptions."""

from qbtserver.console.exports.schema import derived, details, paper, sessions, voice

RESEARCH_TABLES = (
    paper.SONGS,
    paper.USERS,
    paper.TASKS,
    details.SONG_DETAILS,
    details.USER_DETAILS,
    details.TASK_DETAILS,
    details.MELODIES,
    derived.SCORES,
    details.STUDIES,
    details.STUDY_SONGS,
    sessions.SESSIONS,
    sessions.TRIALS,
    sessions.ANSWERS,
    sessions.CONSENTS,
    sessions.DESIGNS,
    sessions.KEPT_ASIDE,
    voice.VOICE_TAKES,
    voice.DECLINES,
)
