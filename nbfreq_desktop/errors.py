"""The error for problems that the user can fix, as opposed to bugs."""


class UserError(ValueError):
    """Its message is one plain sentence that names the cause and the next step."""
