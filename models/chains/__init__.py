"""Seasonal event chains."""
