import json

import pytest

from playground.cli import main


@pytest.fixture
def train(tmp_path, capsys):
    def run(text, options=""):
        (tmp_path / "table.csv").write_text(text)
        status = main(["train", str(tmp_path / "table.csv"), *options.split()])
        return status, *capsys.readouterr()

    return run


LINE = "x,y\n1,1\n2,3\n3,2\n4,3\n5,4\n6,3\n7,5\n8,6\n9,NA\n"
NEURON = "--hidden 0 --no-scaling --optimizer sgd --epochs 3000 --json --learning-rate"


def test_json_of_a_neuron_on_the_line(train):
    status, out, err = train(LINE, f"{NEURON} 0.07")
    result = json.loads(out)
    assert (status, err, result["status"], result["epochs"]) == (0, "", "finished", 3000)
    assert (result["rows_used"], result["rows_skipped"], result["test_loss"]) == (8, 1, None)
    assert result["train_loss"] == pytest.approx(43 / 12 / 16)
    assert result["train_score"] == pytest.approx(0.7995337995)


def test_divergence_exits_1_with_advice(train):
    status, out, err = train(LINE, f"{NEURON} 0.08")
    assert (status, json.loads(out)["status"]) == (1, "diverged")
    assert "learning rate" in err


def test_report_for_classes(train):
    table = "size,kind\n" + "".join(
        f"{n},{'small' if n < 20 else 'large'}\n" for n in [*range(10), *range(30, 40)]
    )
    status, out, _ = train(table, "--y kind --classify --hidden 3,2 --activation relu,tanh --test-share 0.2")
    assert status == 0
    assert "1-3-2-2 (relu, tanh, softmax)" in out
    assert out.count("accuracy 1\n") == 2


def test_a_bad_option_exits_2(train):
    status, out, err = train(LINE, "--batch-size 0")
    assert (status, out) == (2, "")
    assert "batch size" in err
