"""Backpropagation. Training, the step-through and Levenberg–Marquardt all run these functions.

Layer 1 is the input and layer L the output. An array has a row per unit and a column per point, and may
have a leading axis for a stack of networks. `w[l]` is [W | b], and `z_and_1[l]` is z with a last row of
ones, so one product gives Wz + b. Training records these lines once and replays them: see `recording`.
"""

import numpy as np

from playground.data.dataset import Array
from playground.network.buffers import Buffers


def forward(net: Buffers) -> None:
    w, u, z, z_and_1, f = net.w, net.u, net.z, net.z_and_1, net.f
    for l in range(2, net.L + 1):
        u[l][:] = w[l] @ z_and_1[l - 1]  # u = Wz + b
        z[l][:] = f[l].f(u[l])  # z = f(u)
        if l in net.mask:
            # A unit that is dropped or switched off passes nothing on.
            net.passed[l][:] = z[l] * net.mask[l]


def backward(net: Buffers) -> None:
    """After `forward`, leaves the sum of the points' gradients in `dw`."""
    L, y, d = net.L, net.z[net.L], net.d
    delta, slope, dw, z_and_1 = net.delta, net.slope, net.dw, net.z_and_1

    for f, u, z, slopes in net.alike:
        slopes[:] = f.slope(u, z)  # f′(u), for neighbouring layers with the same f at once
    for l in net.mask:
        slope[l] *= net.mask[l]

    if net.curved_output:
        delta[L][:] = (y - d) * slope[L]  # δ = (y − d)·f′(u)
    else:
        delta[L][:] = y - d  # for an identity output, and for softmax with cross-entropy
    propagate(net)

    for l in range(2, L + 1):
        dw[l][:] = delta[l] @ z_and_1[l - 1].mT  # ∂Eₙ/∂w_ji = δⱼzᵢ and ∂Eₙ/∂bⱼ = δⱼ


def propagate(net: Buffers) -> None:
    """The hidden layers' deltas, from the output's."""
    w, delta, slope = net.w, net.delta, net.slope
    for l in range(net.L - 1, 1, -1):
        sums = (w[l + 1].mT @ delta[l + 1])[..., :-1, :]  # Σₖ w_kj δₖ, without the biases' row
        delta[l][:] = slope[l] * sums  # δⱼ = f′(uⱼ) Σₖ w_kj δₖ


def errors(net: Buffers) -> Array:
    """After `forward`, each output unit's share of E = ΣEₙ."""
    u, y, d = net.u[net.L], net.z[net.L], net.d
    if not net.classifies:
        difference = y - d
        return 0.5 * np.vecdot(difference, difference)  # Eₙ = ½‖y − d‖²
    shares = -np.vecdot(d, np.log(y))  # Eₙ = −Σ dₖ ln yₖ
    if sum(shares.ravel().tolist()) < np.inf:
        return shares
    # A tiny yₖ has rounded to 0, but u still holds its logarithm.
    u = u - u.max(axis=-2, keepdims=True)
    return np.vecdot(d, np.log(np.exp(u).sum(axis=-2, keepdims=True)) - u)
