import subprocess
import sys

import pytest

from btsvm import datasets, readiness


def test_a_missing_or_old_package_is_named_with_the_cure(monkeypatch, capsys):
    needs = ["numpy>=99", "no-such-package", "pandas>=1", "absent; extra == 'test'"]
    monkeypatch.setattr(readiness.metadata, "requires", lambda name: needs)
    readiness.check_setup()
    assert '%pip install "numpy>=99" "no-such-package"\n' in capsys.readouterr().out


def test_lost_data_is_reported(monkeypatch, capsys, tmp_path):
    monkeypatch.setattr(datasets, "load_glass", (tmp_path / "glass.csv").read_text)
    readiness.check_setup()
    assert capsys.readouterr().out.startswith("✗ The course's data is damaged")


@pytest.mark.parametrize("module", ["chardet", "numpy"])
def test_a_library_that_will_not_import_gets_a_sentence(module):
    script = (
        f"import sys; sys.modules[{module!r}] = None; import btsvm.readiness as r; r.check_setup()"
    )
    said = subprocess.check_output([sys.executable, "-X", "utf8", "-c", script], encoding="utf-8")
    assert said.startswith("✗") and module in said
