"""Causal noun pairs."""
