import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of real public data that REXWILD_TEST_DATA names."""
    folder = os.environ.get("REXWILD_TEST_DATA")
    if not folder:
        pytest.skip("REXWILD_TEST_DATA is not set")
    return Path(folder).resolve()
