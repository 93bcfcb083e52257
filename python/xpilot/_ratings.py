"""Ratings and their uncertainty, from the points that entrants have taken from each other.

The model is Bradley and Terry's, on Elo's scale. Games from one seed are not independent, so the
intervals come from a Bayesian bootstrap over whole seeds.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Numbers: TypeAlias = NDArray[np.float64]

FEWEST_SEEDS = 20
"""With fewer, the bootstrap's intervals are too narrow."""

_PAR = 1000
_SCALE = 400 / np.log(10)
# The bootstrap's draws come in batches, to bound the memory that a large class takes.
_BATCHES, _DRAWS = 10, 100


def rate(points: Numbers) -> tuple[Numbers, Numbers, Numbers]:
    """Each entrant's rating, and the low and high ends of its 95% interval.

    `points[s, i, j]` is what entrant i took from entrant j on seed s: 1 a win, and half a draw.
    """
    seeds, entrants, _ = points.shape
    dice = np.random.default_rng(0)
    draws = [
        _ratings(
            np.tensordot(dice.exponential(size=(_DRAWS, seeds)), points, 1),
            *dice.exponential(size=(2, _DRAWS, entrants)),
        )
        for _ in range(_BATCHES)
    ]
    low, high = np.percentile(np.concatenate(draws), [2.5, 97.5], axis=0)
    (ratings,) = _ratings(points.sum(axis=0, keepdims=True), *np.ones((2, 1, entrants)))
    return ratings, low, high


def _ratings(points: Numbers, prior_wins: Numbers, prior_losses: Numbers) -> Numbers:
    """Fits each of several tables of points, by Newton's method.

    The prior is a win and a loss against an imaginary pilot of strength 0. It keeps the rating of
    a perfect record finite, and its interval from shrinking to a point.
    """
    games, prior_games = points + points.transpose(0, 2, 1), prior_wins + prior_losses
    won = points.sum(axis=2) + prior_wins
    strengths, each = np.zeros_like(won), np.arange(won.shape[1])
    for _ in range(1000):
        chances, prior = _chance(strengths[:, :, None] - strengths[:, None, :]), _chance(strengths)
        slope = won - (games * chances).sum(axis=2) - prior_games * prior
        curve = -games * chances * (1 - chances)
        curve[:, each, each] = prior_games * prior * (1 - prior) - curve.sum(axis=2)
        step = np.linalg.solve(curve, slope[:, :, None])[:, :, 0]
        longest = np.abs(step).max(axis=1, keepdims=True)
        # A long step can overshoot to where the likelihood is flat, and never come back.
        strengths += step / np.maximum(longest, 1)
        if longest.max() < 1e-4:
            break
    ratings: Numbers = _PAR + _SCALE * (strengths - _par(strengths))
    return ratings


def _par(strengths: Numbers) -> Numbers:
    """The strength that would take half of the points from this field, found by bisection.

    Unlike the mean, it hardly depends on just how bad a hopeless entrant is, which no games tell.
    """
    low, high = strengths.min(axis=1, keepdims=True), strengths.max(axis=1, keepdims=True)
    for _ in range(20):
        middle: Numbers = (low + high) / 2
        is_weak = _chance(middle - strengths).mean(axis=1, keepdims=True) < 0.5
        low, high = np.where(is_weak, middle, low), np.where(is_weak, high, middle)
    return middle


def _chance(lead: Numbers) -> Numbers:
    odds_against: Numbers = np.exp(-lead)
    return 1 / (1 + odds_against)
