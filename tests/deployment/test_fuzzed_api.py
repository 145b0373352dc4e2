"""Requests that Schemathesis makes up from the OpenAPI document. None may cause a 500."""

import pytest
import schemathesis
from django.core import signals
from django.db import close_old_connections, transaction
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from qbtserver.wsgi import application
from tests.deployment.world import World

pytestmark = pytest.mark.django_db


@pytest.fixture
def api(db):
    # The test's transaction must outlive each request, as it does for Django's own test client.
    for signal in (signals.request_started, signals.request_finished):
        signal.disconnect(close_old_connections)
    yield schemathesis.openapi.from_wsgi("/api/schema", application)
    for signal in (signals.request_started, signals.request_finished):
        signal.connect(close_old_connections)


@pytest.mark.parametrize("role", ["participant", "owner"])
def test_no_request_causes_a_server_error_and_every_refusal_has_the_error_shape(api, role):
    world = World()
    headers = world.client(role, by_token=True).headers
    # Made-up names would seldom get past a 404.
    real = world.values | {"study": "mine", "name": "csv", "song_title": "Unreleased"}
    operations = [result.ok() for result in api.get_all_operations()]
    assert len(operations) > 20

    for operation in operations:
        strategy = st.one_of(
            operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode
        )

        @settings(
            max_examples=settings().max_examples // 3,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        @given(strategy, st.booleans())
        def check(case, use_real_names):
            for part in (case.path_parameters, case.body) if use_real_names else ():
                if isinstance(part, dict):
                    part.update({name: real[name] for name in part.keys() & real.keys()})
            with transaction.atomic():
                response = case.call(headers=headers)
                transaction.set_rollback(True)
            assert response.status_code < 500, (case.method, case.formatted_path, case.body)
            if response.status_code >= 400:
                assert response.json()["errors"][0].keys() == {"field", "code", "message"}

        check()
