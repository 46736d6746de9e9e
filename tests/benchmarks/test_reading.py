import re
import shutil

import pandas as pd
import pytest

from benchmarks import reading


def test_a_small_run_rewrites_only_the_table(tmp_path):
    page = tmp_path / "page.md"
    shutil.copy(reading.PAGE, page)
    reading.rewrite(page, list(reading.measure(tmp_path, 300, 100_000, runs=1)))
    before, after = (
        re.split("<!-- table -->|<!-- end -->", file.read_text(encoding="utf-8"))
        for file in (reading.PAGE, page)
    )
    assert after[::2] == before[::2]
    assert len(re.findall(r"\d s \| [\d.]+× \|", after[1])) == 3
    assert int(re.search(r"s, (\d+) MB", after[1])[1]) > 20


def test_a_wrong_read_is_not_timed(tmp_path):
    table, path = reading.make_table(30), tmp_path / "table.csv"
    table.round(2).to_csv(path, index=False)
    with pytest.raises(AssertionError):
        reading.race(path, table, pd.read_csv, runs=1)
