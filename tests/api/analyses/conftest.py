"""Random graphs that the tests of the analyses share."""

import harness
import pytest
import random_networks
import reference


@pytest.fixture(scope="session")
def tiny():
    """Small enough to enumerate every permutation."""
    with random_networks.served(20, (8, 14), 0.4) as cases:
        yield cases


@pytest.fixture(scope="session")
def small():
    with random_networks.served(5, (220, 300), 0.02) as cases:
        yield cases


@pytest.fixture(scope="session")
def demo():
    return reference.Network.read(harness.EXAMPLES / "demo.tsv")


@pytest.fixture(scope="session")
def pathways():
    return reference.read_sets(harness.EXAMPLES / "demo.gmt")


@pytest.fixture(scope="session")
def repair():
    return [row[0] for row in reference.read_lines(harness.EXAMPLES / "seeds/dna_repair.txt")]


@pytest.fixture
def refusal(demo_server):
    """refusal(analysis, **fields) is the detail of a 422 from the demo."""

    def ask(analysis, **fields):
        response = demo_server.post(f"/v1/networks/demo/{analysis}", fields)
        assert response.status == 422, response.text[:500]
        return response.json()["detail"]

    return ask
