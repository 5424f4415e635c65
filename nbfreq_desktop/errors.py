"""The one kind of error that is the user's to fix rather than ours."""


class UserError(ValueError):
    """Its message is one plain sentence that names the cause and the next step."""
