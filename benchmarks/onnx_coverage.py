"""Counts the standard ONNX operators that the catalogue's bindings reach, and lists the rest."""

import argparse

import onnx.defs

import opconform

if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    schemas = onnx.defs.get_all_schemas()
    standard = {each.name for each in schemas if each.domain == "" and not each.deprecated}
    reached = {name for op in opconform.list_ops() for name in op.native.get("onnx", ())} & standard
    print(f"{len(reached)} of the {len(standard)} operators of onnx {onnx.__version__}. The rest:")
    print(", ".join(sorted(standard - reached)))
