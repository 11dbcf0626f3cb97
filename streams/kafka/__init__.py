"""Kafka topics and their messages."""
