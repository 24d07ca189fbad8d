"""The ways in which a valid case is put to a framework: embedded, strided, hidden or broken."""

from opconform.case import Case, Invalid, Presentation
from opconform.generate.dice import Dice
from opconform.generate.strata import ShapeClass, Stratum
from opconform.generate.values import PLAIN
from opconform.spec.expression import scope_of
from opconform.spec.spec import Spec

# Judging a hidden dimension runs the reference on other sizes, so the case must be small.
_MOST_ELEMENTS = 2000


def with_ways(spec: Spec, case: Case, stratum: Stratum, dice: Dice) -> Case:
    if not spec.passes_tensors or stratum.plainest:
        return case
    if stratum.against_constants and (later := list(case.operands)[1:]):
        return case.put(dict.fromkeys(later, Presentation.CONSTANT))
    presentations = _presentations(case, dice)
    if presentations and ((shown := case.put(presentations)).fed or not stratum.for_the_kernel):
        case = shown
    if case.size > _MOST_ELEMENTS:
        return case
    ordinary = stratum.values == PLAIN and stratum.shape is not ShapeClass.EMPTY
    if ordinary and spec.file.invalid and dice.chance(0.6):
        rules = (breaking(spec, case, rule) for rule in dice.shuffled(list(spec.file.invalid)))
        if invalid := next(filter(None, rules), None):
            hidden = dict.fromkeys(case.fed) if dice.chance(0.35) else {}
            return case.put(case.presentations, hidden, invalid)
    hiding = dice.chance(0.4) and case.fed
    return case.put(case.presentations, _hidden(case, dice)) if hiding else case


def with_ways_of(spec: Spec, new: Case, old: Case) -> Case | None:
    """A case that was drawn again, put as the old one was. None if it cannot be broken alike."""
    invalid = old.invalid and breaking(spec, new, old.invalid.rule)
    if old.invalid and not invalid:
        return None
    hidden = {
        name: axes and tuple(axis for axis in axes if axis < new.operands[name].ndim)
        for name, axes in old.hidden.items()
        if name in new.operands
    }
    return new.put(
        {name: way for name, way in old.presentations.items() if name in new.operands},
        {name: axes for name, axes in hidden.items() if axes != ()},
        invalid,
    )


def breaking(spec: Spec, case: Case, name: str) -> Invalid | None:
    rule, scope = spec.file.invalid[name], scope_of(case.arguments)
    if rule.when and not rule.when(scope):
        return None
    return Invalid(name, {argument: value(scope) for argument, value in rule.changes.items()})


def _presentations(case: Case, dice: Dice) -> dict[str, Presentation]:
    if dice.chance(0.5) or not case.operands:
        return {}
    names = list(case.operands)
    if dice.chance(0.4):
        way = Presentation.CONSTANT
        if names[1:] and dice.chance(0.5):  # as weights and divisors are
            return dict.fromkeys(names[1:], way)
    else:  # transposing changes nothing unless two axes are longer than 1
        planes = [n for n, x in case.operands.items() if x.size > max(x.shape, default=1)]
        transposed = planes and dice.chance(0.65)
        way, names = (
            (Presentation.TRANSPOSED, planes) if transposed else (Presentation.STEPPED, names)
        )
    names = dice.shuffled(names)
    return dict.fromkeys(names[: dice.between(1, len(names))], way)


def _hidden(case: Case, dice: Dice) -> dict[str, tuple[int, ...] | None]:
    """The first axis, as a batch size is; or any axes; or the rank."""
    names = dice.shuffled(list(case.fed))
    ranks = {name: case.operands[name].ndim for name in names[: dice.between(1, len(names))]}
    if dice.chance(0.2):
        return dict.fromkeys(ranks)
    batch = dice.chance(0.35)
    return {
        name: (0,) if batch else tuple(sorted(dice.shuffled(range(n))[: dice.between(1, n)]))
        for name, n in ranks.items()
        if n
    }
