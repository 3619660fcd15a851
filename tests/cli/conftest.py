import pytest

ALL_SKIPPED = 77

pytest.register_assert_rewrite("program")


def pytest_sessionfinish(session, exitstatus):
    """CTest must not show a file of skipped tests as passed."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if exitstatus == 0 and not reporter.stats.get("passed"):
        session.exitstatus = ALL_SKIPPED
