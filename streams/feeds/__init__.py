"""Polling live feeds."""
