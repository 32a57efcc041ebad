import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("support")

# The same examples on every run and machine, however busy it is.
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def no_log_from_the_environment(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.delenv("TF_LOG_PATH", raising=False)
