from opconform.backends.build import hash_of


def test_line_ends_make_another_build_of_a_binary_but_not_of_a_source_file(tmp_path):
    def hashes(name):
        found = set()
        for end in (b"\n", b"\r\n"):
            (tmp_path / name).write_bytes(b"x = 1" + end)
            found.add(hash_of([str(tmp_path / name)]))
        return found

    assert [len(hashes(name)) for name in ("plugin.py", "PLUGIN.PY", "runtime.so")] == [1, 1, 2]
