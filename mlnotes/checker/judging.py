"""The second half of a check: from the plain data of a run to a verdict."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

import numpy as np

from mlnotes import exercises
from mlnotes.checker import errors, faults
from mlnotes.checker.faults import Finding, Trial
from mlnotes.checker.running import attempt, run
from mlnotes.checker.values import Misfit, close, conform, is_numeric, same, show
from mlnotes.checker.wire import Outcome, Run, plain
from mlnotes.exercises.spec import Exercise, Function, Mistake

TITLES = {"passed": "✓ {}: right", "failed": "✗ {}: not yet", "unattempted": "○ {}: not attempted"}


@dataclass(frozen=True)
class Verdict:
    """How an answer fared."""

    id: str
    status: Literal["passed", "failed", "unattempted"]
    headline: str  # the diagnosis
    detail: str = ""  # the failing call, with the expected and actual values
    mistake: str | None = None

    @property
    def title(self) -> str:
        return TITLES[self.status].format(self.id.rpartition(".")[2])

    @property
    def message(self) -> str:
        return "\n  ".join([self.title, self.headline, *self.detail.splitlines()])

    def __repr__(self) -> str:
        return self.message


def check(id: str, function: Function) -> Verdict:
    """Check a function as the answer to an exercise."""
    exercise = exercises.find(id)
    return judge(exercise, run(exercise, function))


@np.errstate(all="ignore")
def judge(exercise: Exercise, ran: Run, seed: int = 0) -> Verdict:
    """Compare a run with the model answer's, and name the mistake if there is one."""
    if not ran.outcomes:
        later = "Until you write it, later cells use the model answer."
        return Verdict(exercise.id, "unattempted", later)
    cases, expected = _inputs(exercise, seed), _outcomes(exercise, exercise.model, seed)
    if ran.borrowed:
        said = "Your function calls the model answer to this very exercise. Write it yourself."
        return Verdict(exercise.id, "failed", said, mistake="called the model answer")
    if len(ran.outcomes) != len(cases):
        return Verdict(exercise.id, "failed", "Your function did not finish every case.")
    trials = [
        Trial(dict(zip(exercise.parameters, arguments)), got.result, right.result)
        for arguments, got, right in zip(cases, ran.outcomes, expected)
    ]
    for trial, outcome in zip(trials, ran.outcomes):
        if outcome.error or (fault := _fault(exercise, trial)) is not None:
            name, said = _known(exercise, ran, trial, seed) or (
                _raised(exercise, ran, outcome)
                if outcome.error
                else _general(exercise, ran, trials, trial, outcome, seed)
                or (None, fault or _unnamed(trial))
            )
            if exercise.locate and (got := _conformed(trial)) is not None:
                said = f"{said} {exercise.locate(got, trial.expected)}".strip()
            return Verdict(exercise.id, "failed", said, _evidence(exercise, trial, outcome), name)
    if found := _side_effect(exercise, ran, cases, expected):
        return Verdict(exercise.id, "failed", found[1], mistake=found[0])
    return Verdict(exercise.id, "passed", f"It passes all {len(cases)} cases.")


@cache
def _inputs(exercise: Exercise, seed: int) -> list[tuple]:
    return exercise.inputs(seed)


@cache
def _outcomes(exercise: Exercise, function: Function, seed: int) -> list[Outcome]:
    """What one of our own functions, right or wrong, does on each case."""
    return [attempt(function, arguments) for arguments in _inputs(exercise, seed)]


def _conformed(trial: Trial) -> Any:
    try:
        return conform(trial.got, trial.expected)
    except Misfit:
        return None


def _agree(exercise: Exercise, got: Any, expected: Any) -> bool:
    if tidy := exercise.canonical:
        with suppress(Exception):  # A wrong result can be anything; then it is compared as it is.
            got, expected = plain(tidy(conform(got, expected))), plain(tidy(expected))
    return same(got, expected, exercise.tolerance)


def _fault(exercise: Exercise, trial: Trial) -> str | None:
    """None if the result is right. Otherwise what the exercise says of it, which may be nothing."""
    if not exercise.fault:
        return None if _agree(exercise, trial.got, trial.expected) else ""
    try:
        return exercise.fault(conform(trial.got, trial.expected), *trial.arguments.values())
    except Exception:  # A result that breaks the test of a property does not have the property.
        return ""


def _known(exercise: Exercise, ran: Run, trial: Trial, seed: int) -> Finding:
    """The exercise's own mistake that does what this answer does."""

    def alike(got: Outcome, wrong: Outcome) -> bool:
        if got.error and wrong.error:
            # The order of two operands changes only the order of the shapes in a message.
            words = [sorted(error.text.split()) for error in (got.error, wrong.error)]
            return got.error.kind == wrong.error.kind and words[0] == words[1]
        return not (got.error or wrong.error) and _agree(exercise, got.result, wrong.result)

    def matches(mistake: Mistake) -> bool:
        if not mistake.spot:
            return all(map(alike, ran.outcomes, _outcomes(exercise, mistake.wrong, seed)))
        got = _conformed(trial)
        try:
            return bool(mistake.spot(trial.got if got is None else got, *trial.arguments.values()))
        except Exception:  # as in `_fault`
            return False

    return next(((m.name, m.message) for m in exercise.mistakes if matches(m)), None)


def _outside(ran: Run) -> Finding:
    if not ran.outside:
        return None
    return "used a notebook variable in place of an argument", (
        f"Your function reads `{ran.outside[0]}` from the notebook. The checker passes data of "
        "its own, so work everything out from the function's parameters."
    )


def _raised(exercise: Exercise, ran: Run, outcome: Outcome) -> tuple[str | None, str]:
    error = outcome.error
    assert error
    if error.kind == "TypeError" and not error.line and "argument" in error.text:
        signature = f"{exercise.name}({', '.join(exercise.parameters)})"
        return "changed the parameters", f"The function must take these parameters: `{signature}`."
    return (error.kind in ("ValueError", "IndexError") and _outside(ran)) or errors.explain(error)


def _general(
    exercise: Exercise, ran: Run, trials: list[Trial], trial: Trial, outcome: Outcome, seed: int
) -> Finding:
    """A fault that any exercise can have. The more certain diagnoses come first."""
    if trial.got is None:
        if any(other.got is not None for other in trials):
            return "left out a return on one path", (
                "On this input your function reaches its end without a `return`. What should it "
                "give when no `if` applies, or when the loop runs out?"
            )
        if outcome.printed:
            return "printed instead of returning", (
                "Your function prints, but returns nothing. `print` only shows a value; "
                "`return` hands it back."
            )
        return "left out the return", (
            "Your function gives back `None`. End it with `return`, and if you do, see that what "
            "it returns was ever given a value."
        )
    found = _outside(ran) or faults.wrong_order(trial) or faults.wrong_shape(trial)
    if not found and ran.caret:
        found = "used ^ for a power", "In Python `^` is not a power. Write `**`."
    found = found or faults.bad_numbers(trial)
    if not (found or exercise.fault):
        found = _arithmetic(trials) or _two_slips(exercise, trials, seed)
    if not found and ran.unused:
        said = f"Your function never uses `{ran.unused[0]}`, and the result depends on it."
        found = "ignored a parameter", said
    if not found and (changed := _changed(exercise, outcome, trial.arguments.values())):
        found = changed
    return found


def _arithmetic(trials: list[Trial]) -> Finding:
    """A wrong factor or offset, in the whole result or in one of its parts."""
    if found := faults.wrong_factor(trials) or faults.wrong_offset(trials):
        return found
    if all(isinstance(t.expected, list) and _conformed(t) is not None for t in trials):
        for i in range(min(len(t.expected) for t in trials)):
            parts = [Trial(t.arguments, t.got[i], t.expected[i]) for t in trials]
            if found := faults.wrong_factor(parts) or faults.wrong_offset(parts):
                said = found[1].replace("Your result", "It", 1)
                return found[0], f"Look at value {i + 1} of those that you return. {said}"
    return None


def _two_slips(exercise: Exercise, trials: list[Trial], seed: int) -> Finding:
    """A known mistake, and a wrong factor on top of it."""
    for mistake in exercise.mistakes:
        wrong = _outcomes(exercise, mistake.wrong, seed)
        found = faults.wrong_factor([t._replace(expected=w.result) for t, w in zip(trials, wrong)])
        if found and found[0] != faults.ANY_SCALE:
            more = "There is a second slip too: check the sign, and what you divide by."
            return mistake.name, f"{mistake.message} {more}"
    return None


def _unnamed(trial: Trial) -> str:
    if isinstance(trial.expected, list) and 1 < len(trial.expected) < 6:
        right = [same(a, b, faults.TOLERANCE) for a, b in zip(trial.got, trial.expected)]
        if any(right) and not all(right):
            return (
                f"Value {right.index(False) + 1} of those that you return is the first wrong one."
            )
    return "Your result differs on this input. Work it by hand, and compare step by step."


def _changed(exercise: Exercise, outcome: Outcome, arguments: Any) -> Finding:
    for i, (name, value) in enumerate(zip(exercise.parameters, arguments)):
        if i in outcome.changed and not isinstance(value, np.random.Generator):
            return "changed an argument in place", (
                f"Your function changes `{name}`, which belongs to its caller. `-=`, `/=`, "
                "shuffling and assigning to elements all work in place, even under a new name: "
                "make a new array, or `.copy()` it first."
            )
    return None


def _side_effect(exercise: Exercise, ran: Run, cases: list[tuple], model: list[Outcome]) -> Finding:
    """What can still be wrong when every result is right."""
    for outcome, arguments in zip(ran.outcomes, cases):
        if found := _changed(exercise, outcome, arguments):
            return found
    # By now the only argument that can have changed is a generator, by being used.
    if any(o.changed for o in model) and not any(o.changed for o in ran.outcomes):
        return "ignored rng", (
            "Take the randomness from the `rng` that you are given, so that the same seed "
            "always gives the same result."
        )
    if ran.looped:
        return "used a loop", (
            "The results are right. Now get them without a loop: let NumPy work on whole arrays."
        )
    return None


def _evidence(exercise: Exercise, trial: Trial, outcome: Outcome) -> str:
    """The failing call, and what came of it."""
    arguments = ", ".join(f"{name}={show(value)}" for name, value in trial.arguments.items())
    lines = [f"{exercise.name}({arguments})"]
    if error := outcome.error:
        lines += [f"line {error.line}:  {error.source}"] * bool(error.line)
        lines += [f"{error.kind}: {error.text}".removesuffix(": ")]
    else:
        digits = 5 if show(trial.got) != show(trial.expected) else 12
        got, expected = show(trial.got, digits), show(trial.expected, digits)
        label = "one right answer is" if exercise.fault else "expected"
        if len(got + expected) < 60:
            lines += [f"{label} {expected}, got {got}"]
        else:
            lines += [f"{label} {expected}", f"{'got':{len(label)}} {got}"]
            lines += [] if exercise.fault else _first_difference(exercise, trial)
    if outcome.printed.strip():
        lines += ["it printed:", outcome.printed.rstrip()]
    return "\n".join(lines)


def _first_difference(exercise: Exercise, trial: Trial) -> list[str]:
    got = _conformed(trial)
    if got is None or not is_numeric(got) or got.size <= 8:
        return []
    differences = np.argwhere(~close(got, trial.expected, exercise.tolerance))[:1]
    return [
        f"at {list(at)}: expected {show(trial.expected[at], 8)}, got {show(got[at], 8)}"
        for at in map(tuple, differences.tolist())
    ]
