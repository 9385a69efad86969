import pytest

from tests.end_to_end.processes import Computers


@pytest.fixture
def computers(tmp_path):
    with Computers(tmp_path) as computers:
        yield computers
