import pytest

from tests.servers import kg_serve


@pytest.fixture(scope="session")
def served(world_store):
    with kg_serve(world_store) as url:
        yield url
