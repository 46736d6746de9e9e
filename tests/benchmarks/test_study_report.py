from benchmarks.study_report import PAGE, TABLES, load_results, targets, with_tables


def test_the_results_page_shows_every_table_as_measured():
    page = PAGE.read_text("utf-8")
    assert all(f"<!-- study: {name} -->" in page for name in TABLES)
    assert with_tables(page, load_results()) == page


def test_only_the_marked_text_is_rewritten():
    page = "Before\n<!-- study: thirty-classes -->\nstale\n<!-- end -->\nAfter"
    results = {"thirty-classes": {"ceiling": 0.3, "balanced": 0.25, "skewed": 0.2}}
    lines = with_tables(page, results).splitlines()
    assert (lines[0], lines[-1]) == ("Before", "After")
    assert "| 0.300 | 0.250 | 0.200 |" in lines
    assert "stale" not in lines


def test_a_missed_target_says_so():
    results = load_results()
    results["glass"]["models"]["ensemble"]["accuracy"] = 0.7
    assert "| 0.740 | 0.700 | **missed** by 0.040 |" in targets(results)
