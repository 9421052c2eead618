"""Where the tests' data lives."""

from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "tests" / "fixtures"
RECORDED = ROOT / "data" / "recorded"
PUBLISHED = ROOT / "data" / "published"

# Other projects' files cannot be shipped, so the tests that use them are optional.
FORMATS = ROOT.parent / "shared" / "formats"
needs_formats = pytest.mark.skipif(
    not FORMATS.is_dir(), reason="the collection of other tools' output is not beside the checkout"
)
