import opconform
from driving import rows


def test_a_slow_mode_takes_its_share_and_every_report_states_it(tmp_path):
    options = {"ops": ["concat"], "backends": ["openvino", "onnxruntime"], "dtypes": ["float32"]}
    result = opconform.run(out=tmp_path, **options)
    slow, quick = result.total("openvino"), result.total("onnxruntime")
    assert (slow.cases, slow.skipped, slow.unsampled, quick.skipped) == (1000, 880, 880, 0)
    assert {row["unsampled"] for row in rows(tmp_path / "summary.csv")} == {"880", "0"}
    for name in ("report.html", "summary.md"):
        assert "12.0%" in (tmp_path / name).read_text()
