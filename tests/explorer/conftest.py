import pytest
import studies


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return studies.shared_study(tmp_path_factory.getbasetemp())
