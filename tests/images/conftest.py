import pytest

import playground


@pytest.fixture(scope="session")
def trained():
    return playground.train(dataset="digits")
