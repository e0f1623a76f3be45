"""The examples and the umpire are written for the printed game, so they say nothing of any other."""

from functools import wraps

from malpy.claims import Context, Outcome, skipped
from malpy.claims.claim import Check
from malpy.support.messages import message


def for_the_printed_game(check: Check) -> Check:
    """A clause that is edited in `spec/` changes the printed game itself, so then the claim is run."""

    @wraps(check)
    def checked(context: Context) -> Outcome:
        if context.rules != context.rules.printed:
            return skipped(message("model_claims.only_printed"))
        return check(context)

    return checked
