from django.apps import AppConfig
from django.db.models.signals import post_delete


class RetrievalConfig(AppConfig):
    name = "retrieval"

    def ready(self) -> None:
        from collection.models import Revision
        from retrieval.models import CROWD, CrowdTake

        # Erasing a participant must take their taps out of the index file too.
        def crowd_changed(**_: object) -> None:
            Revision.advance(CROWD)

        post_delete.connect(crowd_changed, CrowdTake, weak=False)
