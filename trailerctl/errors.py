"""The errors that trailerctl raises. Each message is one line that names the cause."""


class TrailerError(Exception):
    """A failure that the user can act on. The command line prints it and exits with status 1."""


class UsageError(TrailerError):
    """An option has a value that cannot be used. The command line exits with status 2."""
