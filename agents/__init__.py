"""The count and learn steps, and what runs them."""
