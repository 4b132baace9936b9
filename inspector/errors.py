"""The one exception that users are meant to see."""


class InspectorError(Exception):
    """Something could not be done. The message names the file and the cause."""
