import json

import jsonschema
import pytest
from ruamel.yaml import YAML

import opconform
from driving import NEGATIVE, ROOT
from opconform.spec.files import built_in_files

SCHEMA = json.loads((ROOT / "docs" / "spec.schema.json").read_text())


def test_the_published_schema_is_current():
    assert opconform.spec_schema() == SCHEMA, "run: opconform schema > docs/spec.schema.json"


def test_every_built_in_spec_meets_the_schema():
    validator = jsonschema.Draft202012Validator(SCHEMA)
    paths = built_in_files().values()
    assert len(paths) > 200
    for path in paths:
        assert not list(validator.iter_errors(YAML(typ="safe").load(path))), path


@pytest.mark.parametrize("typo", [("summary", "sumary"), ("tensor", "tensr"), ("onnx", "onx")])
def test_the_schema_refuses_an_unknown_key(typo):
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(YAML(typ="safe").load(NEGATIVE.replace(*typo)), SCHEMA)
