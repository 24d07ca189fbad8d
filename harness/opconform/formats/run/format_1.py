"""Scrubs a run of format 1 as it is read. That format has the text of frameworks as it came."""

import re
import sqlite3
from functools import partial

from pydantic import TypeAdapter

from opconform.formats.run.header import own_paths
from opconform.model.plan import Plan
from opconform.scrubbing.scrubber import Scrubber

# By table, the columns of the view that takes its place.
_SCRUBBED_VIEWS = {
    "header": "in_json(json) AS json",
    "finding": "op, start, id, status, cases, size, in_json(json) AS json,"
    "in_json(case_json) AS case_json, in_script(reproducer) AS reproducer",
    "harness_error": "op, start, backend, in_error(message) AS message, cases",
    "stale_witness": "op, start, id, in_text(reason) AS reason",
}


def scrub_as_read(database: sqlite3.Connection) -> None:
    """Put temporary views in place of the tables, so that the file stays as it is."""
    [plan] = database.execute("SELECT json_extract(json, '$.plan') FROM header").fetchone()
    own = own_paths(TypeAdapter(Plan).validate_json(plan))
    scrub = Scrubber(own)
    database.create_function("in_text", 1, scrub)
    database.create_function("in_error", 1, partial(scrub.sparing, own))
    database.create_function("in_json", 1, partial(scrub.json, keys=("detail", "version")))
    # The rest of a reproducer is ours, or names a file that it needs.
    version = partial(re.sub, r"(?m)^SEEN_ON = .*", lambda line: scrub.script(line[0]))
    database.create_function("in_script", 1, version)
    for table, columns in _SCRUBBED_VIEWS.items():
        database.execute(f"CREATE TEMPORARY VIEW {table} AS SELECT {columns} FROM main.{table}")
