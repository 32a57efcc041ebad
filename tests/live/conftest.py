import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path

import pytest
from terminal import Terminal


@pytest.fixture
def shell(tmp_path: Path) -> Iterator[Callable[..., Terminal]]:
    """Runs a script on a terminal, in the test's folder, and checks that no temporary file is left."""
    if sys.platform != "linux":
        pytest.skip("these tests find processes through /proc")
    temporary = tmp_path / "tmp"
    temporary.mkdir()
    with ExitStack() as stack:

        def start(script: str, **environment: str) -> Terminal:
            return stack.enter_context(Terminal(script, tmp_path, {"TMPDIR": str(temporary), **environment}))

        yield start
    assert [path.name for path in temporary.iterdir() if not path.name.startswith("plugin")] == []
