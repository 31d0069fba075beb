import pytest

from tests.ui.monkey import Monkey


@pytest.mark.parametrize("seed", range(3))
def test_the_window_survives_a_monkey(ui, tmp_path, seed):
    monkey = Monkey(ui, seed, tmp_path)
    try:
        for _ in range(250):
            monkey.act()
    finally:
        print(*monkey.log, sep="\n")
