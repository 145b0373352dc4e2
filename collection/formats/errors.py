"""The one error that every reader raises."""


class FormatError(ValueError):
    """A file cannot be read. The message names the cause, in words fit for its owner."""
