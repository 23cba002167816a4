"""Adaptive HITs: ask the questions whose answers would change the entities most, and stop when few are left."""

from learning.maths.planning.rounds import Round, plan_round

__all__ = ["Round", "plan_round"]
