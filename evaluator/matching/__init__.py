"""Bring a model and a reference onto the same places, steps and depths."""
