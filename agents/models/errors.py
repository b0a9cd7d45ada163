"""The ways in which asking a model fails."""

from kibitz.core.errors import KibitzError


class ModelError(KibitzError):
    """The server refused the request, and would refuse it again."""


class ModelUnavailable(ModelError):
    """The server is down, busy, stalled or broke off its reply. Another try may work."""


class NoSuchModel(ModelError):
    """The model is not installed, or is not one that can chat."""

    exit_status = 2


class PromptTooLong(ModelError):
    """The prompt does not fit in the context."""
