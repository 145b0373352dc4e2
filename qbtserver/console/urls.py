from django.urls import include, path, register_converter

from qbtserver.console.converters import KeyConverter
from qbtserver.console.views import (
    accounts,
    analysis,
    participants,
    sharing,
    songs,
    stimuli,
    studies,
    surveys,
    takes,
    uploads,
    voice,
)

register_converter(KeyConverter, "key")

app_name = "console"

study_patterns = [
    path("", studies.overview, name="study"),
    path("settings/", studies.settings, name="settings"),
    path("status/", studies.set_status, name="status"),
    path("delete/", studies.delete, name="delete-study"),
    path("preview/", studies.preview, name="preview"),
    path("lab/", studies.lab, name="lab"),
    path("qr.png", studies.qr_code, name="qr"),
    path("songs/", stimuli.study_songs, name="study-songs"),
    path("songs/add/", stimuli.pick, name="pick"),
    path("songs/remove/", stimuli.remove, name="remove-songs"),
    path("songs/survey/", surveys.ranking, name="survey"),
    path("songs/survey/add/", surveys.pick, name="survey-pick"),
    path("songs/survey/change/", surveys.change, name="change-survey"),
    path("songs/survey/top/", surveys.use_top_songs, name="survey-top"),
    path("participants/", participants.participants, name="participants"),
    path("participants/payments/", participants.payments, name="payments"),
    path("participants/kept-aside/<key:pk>/", participants.refused_upload, name="refused-upload"),
    path("participants/<key:pk>/", participants.participant, name="participant"),
    path("participants/<key:pk>/exclude/", participants.exclude_all, name="exclude-participant"),
    path("participants/<key:pk>/erase/", participants.erase, name="erase"),
    path("takes/", takes.takes, name="takes"),
    path("takes/<key:pk>/", takes.take, name="take"),
    path("takes/<key:pk>/sound", takes.take_sound, name="take-sound"),
    path("takes/<key:pk>/exclude/", takes.exclude, name="exclude"),
    path("takes/<key:pk>/recording", voice.recording, name="recording"),
    path("takes/<key:pk>/transcription/", voice.replace_transcription, name="transcription"),
    path(
        "takes/<key:pk>/transcription/sound", voice.transcription_sound, name="transcription-sound"
    ),
    path("analysis/", analysis.analysis, name="analysis"),
    path("analysis/two-songs/", analysis.pair, name="pair"),
    path("analysis/<key:pk>/<slug:name>.<slug:file_format>", analysis.figure, name="figure"),
    path("export/", analysis.exports, name="exports"),
    path("sharing/", sharing.sharing, name="sharing"),
    path("sharing/remove/", sharing.unshare, name="unshare"),
]

urlpatterns = [
    path("", studies.home, name="home"),
    path("studies/<slug:slug>/", include(study_patterns)),
    path("songs/", songs.library, name="songs"),
    path("songs/upload/", uploads.upload, name="upload"),
    path("songs/upload/<uuid:key>/", uploads.review, name="review"),
    path("songs/<key:pk>/", songs.song, name="song"),
    path("songs/<key:pk>/sound", songs.song_sound, name="song-sound"),
    path("songs/<key:pk>/score", songs.score_image, name="score-image"),
    path("songs/<key:pk>/delete/", songs.delete, name="delete-song"),
    path("songs/melodies/<key:pk>/sound", songs.melody_sound, name="melody-sound"),
    path("songs/melodies/<key:pk>/choose/", songs.choose_melody, name="choose-melody"),
    path("login/", accounts.login, name="login"),
    path("logout/", accounts.logout, name="logout"),
    path("welcome/<uidb64>/<token>/", accounts.welcome, name="welcome"),
    path("account/", accounts.account, name="account"),
    path("account/token/", accounts.token, name="token"),
    path("people/", accounts.people, name="people"),
    path("people/log/", sharing.log, name="log"),
    path("people/<key:pk>/", accounts.person, name="person"),
]
