"""From Japanese text to events."""
