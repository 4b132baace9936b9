"""The exceptions that users are meant to see."""


class InspectorError(Exception):
    """Something could not be done. The message names the file and the cause."""


class UnknownFormat(InspectorError):
    """The file is no asset, but a scan might find some inside it."""
