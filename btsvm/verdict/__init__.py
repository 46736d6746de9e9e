"""What a trial found: as a table, as a paragraph, and as files to keep."""

from btsvm.verdict._files import save_results
from btsvm.verdict._paragraph import class_advice, verdict
from btsvm.verdict._tests import rival_tests

__all__ = ["class_advice", "rival_tests", "save_results", "verdict"]
