import pytest

from opconform.errors import StorageError
from opconform.formats.writing import write_together, write_whole


def test_no_file_is_replaced_unless_all_can_be_written(tmp_path):
    (kept := tmp_path / "kept").write_text("old")
    for contents in ({kept: "new", kept / "below": ""}, {kept / "below": "", kept: "new"}):
        with pytest.raises(StorageError, match=r"cannot write .*below"):
            write_together(contents)
        assert (list(tmp_path.iterdir()), kept.read_text()) == ([kept], "old")


def test_a_name_that_leaves_no_room_for_a_draft_is_a_storage_error(tmp_path):
    with pytest.raises(StorageError, match="File name too long"):
        write_whole(tmp_path / ("a" * 255), "")


def test_a_file_keeps_its_mode_and_a_link_its_target(tmp_path):
    (target := tmp_path / "target").touch(0o700)
    (link := tmp_path / "link").symlink_to(target)
    write_whole(link, "new")
    assert (link.is_symlink(), target.read_text()) == (True, "new")
    assert target.stat().st_mode & 0o777 == 0o700
