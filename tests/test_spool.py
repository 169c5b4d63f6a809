import tempfile

import numpy as np
import pytest

from detectrank import InputError
from detectrank.spool import Spool


def test_arrays_come_back_from_a_file_that_has_no_name(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    spool = Spool()
    arrays = [np.array([True, False]), np.zeros(0), np.arange(2e6)[::2], np.int32([3, 4, 5])]
    for stored, array in zip(list(map(spool.put, arrays)), arrays, strict=True):
        assert np.array_equal(stored.read(), array)
        assert np.array_equal(stored.read(slice(1, 9)), array[1:9])
    assert not list(tmp_path.iterdir())


def test_a_folder_that_cannot_be_written_to_is_named_with_its_remedy(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "absent"))
    with pytest.raises(InputError, match=r"temporary files cannot be written.*TMPDIR"):
        Spool().put(np.zeros(10**6))
