"""Strokes for the ten digits and three shapes, on a pad from (0, 0) to (1, 1)."""

import numpy as np


def arc(x, y, across, up, start, end):
    angles = np.radians(np.linspace(start, end, 17))
    return list(zip(x + across * np.cos(angles), y - up * np.sin(angles), strict=True))


DIGITS = [
    [arc(0.5, 0.5, 0.2, 0.32, 90, 450)],
    [[(0.53, 0.18), (0.47, 0.82)]],
    [[*arc(0.48, 0.35, 0.18, 0.16, 160, -40), (0.28, 0.8), (0.75, 0.79)]],
    [arc(0.47, 0.33, 0.18, 0.15, 150, -90) + arc(0.47, 0.65, 0.21, 0.17, 90, -150)],
    [[(0.38, 0.18), (0.27, 0.55), (0.75, 0.54)], [(0.63, 0.2), (0.6, 0.84)]],
    [[(0.72, 0.2), (0.37, 0.2), (0.34, 0.47), *arc(0.47, 0.63, 0.22, 0.19, 120, -150)]],
    [arc(0.62, 0.6, 0.3, 0.42, 85, 190) + arc(0.5, 0.66, 0.18, 0.16, 190, 530)],
    [[(0.27, 0.22), (0.73, 0.22), (0.43, 0.84)]],
    [arc(0.5, 0.33, 0.16, 0.15, -90, 270) + arc(0.5, 0.66, 0.19, 0.18, 90, -270)],
    [[*arc(0.48, 0.35, 0.17, 0.16, 10, 370), (0.62, 0.6), (0.57, 0.85)]],
]
SHAPES = {
    "circle": [arc(0.5, 0.5, 0.3, 0.3, 0, 360)],
    "cross": [[(0.2, 0.2), (0.8, 0.8)], [(0.8, 0.2), (0.2, 0.8)]],
    "star": [[(0.5 + 0.35 * np.sin(a), 0.5 - 0.35 * np.cos(a)) for a in np.arange(6) * 0.8 * np.pi]],
}


def wobbled(strokes, rng):
    warp = np.eye(2) * rng.uniform(0.7, 1) + rng.normal(0, 0.07, (2, 2))
    return [((np.array(stroke) - 0.5) @ warp + 0.5).tolist() for stroke in strokes]
