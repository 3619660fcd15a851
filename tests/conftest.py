import pytest

ALL_SKIPPED = 77

pytest.register_assert_rewrite("program")


@pytest.fixture(autouse=True)
def own_working_folder(tmp_path_factory, monkeypatch):
    """A run that is interrupted under mpirun saves its result in the folder where it started."""
    monkeypatch.chdir(tmp_path_factory.mktemp("working"))


def pytest_sessionfinish(session, exitstatus):
    """CTest must show a file of skipped tests as neither passed nor failed."""
    stats = session.config.pluginmanager.get_plugin("terminalreporter").stats
    # A file that skips itself while it is imported has no tests to collect.
    no_failure = exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED)
    if no_failure and stats.get("skipped") and not stats.get("passed"):
        session.exitstatus = ALL_SKIPPED
