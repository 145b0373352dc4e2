from django.apps import AppConfig
from django.db import transaction
from django.db.models.signals import m2m_changed, post_delete, post_save


class CollectionConfig(AppConfig):
    name = "collection"

    def ready(self) -> None:
        from collection.models import Melody, Revision, Song, Study, VoiceTake

        def songs_changed(**_: object) -> None:
            Revision.advance(Revision.SONGS)

        def study_songs_changed(action: str, **_: object) -> None:
            if action.startswith("post_"):
                Revision.advance(Revision.STUDIES)

        def voice_deleted(instance: VoiceTake, **_: object) -> None:
            transaction.on_commit(lambda: instance.file.delete(save=False), robust=True)

        post_delete.connect(voice_deleted, VoiceTake, weak=False)
        for model in (Song, Melody):
            post_save.connect(songs_changed, model, weak=False)
            post_delete.connect(songs_changed, model, weak=False)
        m2m_changed.connect(study_songs_changed, Study.songs.through, weak=False)
