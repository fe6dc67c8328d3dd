import errno
import os

import pytest

from sllc_core import SLLCError
from sllc_core.site.folder import LIST, write_site

EARLIER = {"index.html": b"old", "answers.html": b"secret", "data/0a.js": b"kept", "data/0b.js": b"gone"}
LATER = {"index.html": b"new", "data/0a.js": b"kept", "data/1a.js": b"first", "data/1b.js": b"second"}


def held(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*.*")}


@pytest.fixture
def folder(tmp_path):
    write_site(tmp_path / "site", EARLIER)
    return tmp_path / "site"


def test_a_later_site_replaces_the_earlier_and_leaves_other_files(folder):
    mine = {"notes.html": b"mine", "data/ff.js": b"mine too"}
    for name, content in mine.items():
        (folder / name).write_bytes(content)
    write_site(folder, LATER)
    assert held(folder) == LATER | mine | {LIST: (folder / LIST).read_bytes()}


@pytest.mark.parametrize("name", ["index.html", "thesis.tex", LIST])
def test_someone_elses_folder_is_refused(tmp_path, name):
    (tmp_path / name).write_bytes(b"mine")
    with pytest.raises(SLLCError, match=r"sllc site did not write it\. Choose a new or empty folder"):
        write_site(tmp_path, LATER)
    assert held(tmp_path) == {name: b"mine"}


def test_a_page_that_someone_added_is_not_replaced(folder):
    (folder / "handout.html").write_bytes(b"mine")
    before = held(folder)
    with pytest.raises(SLLCError, match=r"did not write the handout\.html"):
        write_site(folder, LATER | {"handout.html": b"ours"})
    assert held(folder) == before


def test_a_changed_list_cannot_reach_outside_the_site(folder):
    (outside := folder.parent / "page.html").write_bytes(b"mine")
    (folder / LIST).write_text((folder / LIST).read_text() + f"../page.html\n{outside}\n")
    write_site(folder, LATER)
    assert outside.read_bytes() == b"mine"


@pytest.mark.parametrize(
    ("fault", "raised"),
    [(OSError(errno.ENOSPC, "No space left on device"), SLLCError), (KeyboardInterrupt(), KeyboardInterrupt)],
)
def test_a_write_that_fails_halfway_leaves_the_earlier_site_as_it_was(folder, monkeypatch, fault, raised):
    def fail_on_the_last_file(descriptor):
        if os.fstat(descriptor).st_size == len(LATER["data/1b.js"]):
            raise fault

    before = held(folder)
    monkeypatch.setattr(os, "fsync", fail_on_the_last_file)
    with pytest.raises(raised):
        write_site(folder, LATER)
    assert held(folder) == before
