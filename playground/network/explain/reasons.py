"""The derivation behind each step."""

from playground.core.working import Algebra, Line, Words
from playground.network.explain.order import PassStep
from playground.network.model import Network

# Prose and formulas take turns.
_REASONS = {
    "scale": (
        "A weight's gradient is proportional to its input, so inputs of very different sizes would each need "
        "their own rate. Standardising gives them all mean 0 and spread 1 over the $N$ training points:",
        r"m = \frac{1}{N}\sum_n x_n, \quad s^2 = \frac{1}{N}\sum_n (x_n - m)^2",
        "A column with no spread keeps $s = 1.$ The targets of a bounded output are mapped into its range.",
    ),
    "sum": (
        "The weight $w_{ji}$ runs from unit $i$ to unit $j,$ so row $j$ of the matrix holds all that enters "
        "unit $j.$ The bias is a weight on an input that is always 1. The backward pass will need:",
        r"\frac{\partial u_j}{\partial w_{ji}} = z_i, \quad \frac{\partial u_j}{\partial b_j} = 1, \quad "
        r"\frac{\partial u_j}{\partial z_i} = w_{ji}",
    ),
    "activate": (
        "Sums of sums are only sums again, so it is $f$ that lets a network bend. Each unit keeps its $u$ "
        "for the backward pass, which needs the slope there:",
        r"\frac{\partial z_j}{\partial u_j} = f'(u_j)",
    ),
    "softmax": (
        "Exponentials are positive, and dividing by their total makes them add up to 1, like probabilities. "
        "Every output depends on every sum. By the quotient rule, with $[k = j]$ being 1 or 0:",
        r"\frac{\partial y_k}{\partial u_j} = y_k\,([k = j] - y_j)",
    ),
    "loss": (
        "Squaring counts misses on both sides, and large ones most. The half cancels in the derivative:",
        r"\frac{\partial E_n}{\partial y_k} = y_k - d_k",
        "The whole loss $E$ adds up the $E_n$ of all training points, and the loss curve shows $E/N.$",
    ),
    "softmax loss": (
        "Cross-entropy is 0 when the true class gets probability 1, and grows without bound as that "
        "probability falls. Minimising it makes the observed classes as likely as possible. Its slope is:",
        r"\frac{\partial E_n}{\partial y_k} = -\frac{d_k}{y_k}",
    ),
    "output delta": (
        "A delta is the slope of the loss with respect to a unit's sum. An output's sum reaches the loss "
        "through its own $y_j$ only:",
        r"\delta_j = \frac{\partial E_n}{\partial u_j} = \frac{\partial E_n}{\partial y_j}\,"
        r"\frac{\partial y_j}{\partial u_j} = (y_j - d_j)\,f'(u_j)",
        "Only for an identity output is $f' = 1,$ which leaves $y_j - d_j.$",
    ),
    "softmax delta": (
        "A delta is the slope of the loss with respect to a unit's sum. Under softmax that sum moves every "
        "output, so the chain rule adds over all of them:",
        r"\delta_j = \sum_k \frac{\partial E_n}{\partial y_k}\,\frac{\partial y_k}{\partial u_j} = "
        r"-\sum_k \frac{d_k}{y_k}\,y_k\,([k = j] - y_j) = y_j\sum_k d_k - d_j",
        "A one-hot target adds up to 1, which leaves $y_j - d_j.$",
    ),
    "delta": (
        "A hidden unit reaches the loss only through the sums $u_k$ of the next layer, whose deltas are "
        "already known:",
        r"\delta_j = \frac{\partial E_n}{\partial u_j} = \sum_k \frac{\partial E_n}{\partial u_k}\,"
        r"\frac{\partial u_k}{\partial z_j}\,\frac{\partial z_j}{\partial u_j} = "
        r"\sum_k \delta_k\,w_{kj}\,f'(u_j)",
        "Reusing them is the whole saving: one backward pass serves every weight.",
    ),
    "gradient": (
        "A weight changes the loss only through the one sum that it is part of:",
        r"\frac{\partial E_n}{\partial w_{ji}} = \frac{\partial E_n}{\partial u_j}\,"
        r"\frac{\partial u_j}{\partial w_{ji}} = \delta_j\,z_i",
        "That is the delta at the end of its edge times the value at the start. For a bias the value is 1.",
    ),
    "update": (
        "A small step against the gradient lowers the loss, since to first order:",
        r"\Delta E_n \approx \sum_w \frac{\partial E_n}{\partial w}\,\Delta w = "
        r"-\eta \sum_w \left(\frac{\partial E_n}{\partial w}\right)^2 \le 0",
        "Other points may get worse. Training therefore takes the mean gradient of a batch.",
    ),
}


def reason(step: PassStep, network: Network) -> list[Line]:
    key: str = step.stage
    if step.layer == len(network.weights):
        softmax = {"activate": "softmax", "loss": "softmax loss", "delta": "softmax delta"}
        key = (softmax if network.activations[-1] == "softmax" else {"delta": "output delta"}).get(key, key)
    return [[Algebra(text) if index % 2 else Words(text)] for index, text in enumerate(_REASONS[key])]
