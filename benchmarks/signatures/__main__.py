"""Compares each framework's real signatures with the bindings, and lists what is never varied.

An argument is covered if some binding computes it from the case, or if the bindings give it two
different constants, of which one may be its default. Any other needs a reason in `reasons/`. The
exit code is 1 if one has none, or if a reason is no longer needed.
"""

import argparse
import sys
import tomllib
from collections import Counter, defaultdict
from fnmatch import fnmatchcase
from pathlib import Path

from calls import calls_in
from declared import signatures_of

from opconform.subjects.catalogue import built_in

ANY_VALUE, LEFT_OUT = object(), object()
NOT_INSTALLED = {"caffe2"}  # it does not install beside the pinned frameworks


def reasons():
    """By function and argument, why no binding varies it. A function may be a glob pattern."""
    found = {}
    for file in sorted(Path(__file__).with_name("reasons").glob("*.toml")):
        for function, arguments in tomllib.loads(file.read_text()).items():
            found |= {(function, name): reason for name, reason in arguments.items()}
    return found


def values_given(call, signature):
    """What a call gives each parameter: a constant's source, `ANY_VALUE` or `LEFT_OUT`."""
    for position, parameter in enumerate(signature):
        if not parameter.keyword_only and position < len(call.positional):
            given = call.positional[position]
        elif names := {parameter.name, *parameter.aliases} & call.keywords.keys():
            given = call.keywords[names.pop()]
        elif call.unpacks and not parameter.keyword_only:
            given = None
        else:
            yield parameter.name, LEFT_OUT
            continue
        yield parameter.name, ANY_VALUE if given is None else given


def unvaried(calls, signatures):
    """The parameters of a function that its calls all leave out, or all give one constant."""
    values = defaultdict(set)
    for signature in signatures:
        for call in calls:
            for name, value in values_given(call, signature):
                values[name].add(value)
    return [name for name, given in values.items() if len(given) == 1 and ANY_VALUE not in given]


def calls_by_function(specs):
    """By dialect and function, the calls that the bindings make."""
    calls = defaultdict(list)
    for spec in specs:
        for dialect in set(spec.dialects) - NOT_INSTALLED:
            for binding in filter(lambda each: each.call, spec.file.bindings[dialect]):
                for function, call in calls_in(spec.templates[binding.call]):
                    calls[dialect, function].append(call)
    return calls


def ops_by_function(specs):
    """By dialect and function, the ops of which it is a native name."""
    ops = defaultdict(list)
    for spec in specs:
        for dialect in set(spec.dialects) - NOT_INSTALLED:
            for function in set(spec.native_names[dialect]):
                ops[dialect, function].append(spec.op)
    return ops


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--family", action="append", help="look only at the ops of this family")
    families = set(parser.parse_args().family or ())
    specs = list(map(built_in().spec, built_in().ops))
    if unknown := families - {spec.family for spec in specs}:
        parser.error(f"unknown family: {', '.join(sorted(unknown))}")
    calls = calls_by_function(specs)
    users = ops_by_function(spec for spec in specs if not families or spec.family in families)
    known, used, counts = reasons(), set(), Counter()
    for (dialect, function), ops in sorted(users.items()):
        signatures = signatures_of(dialect, function)
        name = f"onnx.{function}" if dialect == "onnx" else function
        counts["functions"] += 1
        counts["arguments"] += len({each.name for one in signatures for each in one})
        lacking = []
        # "*" stands for all arguments of a function whose signature cannot be read.
        for argument in unvaried(calls[dialect, function], signatures) if signatures else ["*"]:
            keys = {key for key in known if key[1] == argument and fnmatchcase(name, key[0])}
            used |= keys
            counts["reasoned" if keys else "open"] += 1
            lacking += [] if keys else [argument]
        if lacking:
            print(f"{name} ({', '.join(ops)}): {', '.join(lacking)}")
    stale = [] if families else sorted(known.keys() - used)
    for function, argument in stale:
        print(f"{function}: the reason for {argument} is not needed")
    print(
        f"{counts['functions']} functions have {counts['arguments']} arguments. Of those that are "
        f"never varied, {counts['reasoned']} have a reason and {counts['open']} have none."
    )
    return 1 if stale or counts["open"] else 0


if __name__ == "__main__":
    sys.exit(main())
