"""The one exception that users are meant to see."""


class SaijikiError(Exception):
    """A failure whose message is one line that names the cause."""
