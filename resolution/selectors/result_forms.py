"""The result forms (Yes, No, And, But) that a verdict allows for each side."""

from resolution.choices import ResultForm
from resolution.data.resolutions import ResolutionData
from rulesets import engine


def list_allowed_result_forms(verdict: engine.Verdict, side: engine.Side) -> tuple[ResultForm, ...]:
    """Return the allowed forms for `side`, with the default first."""
    if verdict.winner is None:
        return ResultForm.AS_IS, ResultForm.YES_BUT, ResultForm.NO_BUT
    if verdict.winner == side:
        plain, amplified = ResultForm.YES, ResultForm.YES_AND
    else:
        plain, amplified = ResultForm.NO, ResultForm.NO_AND
    return (plain, amplified) if verdict.dominated else (plain,)


def get_result_forms(resolution: ResolutionData, verdict: engine.Verdict) -> tuple[str, str]:
    left, right = (
        resolution.forms[side] or list_allowed_result_forms(verdict, side)[0]
        for side in engine.SIDES
    )
    return str(left), str(right)
