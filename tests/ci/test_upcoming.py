from types import SimpleNamespace

from tests.record.behaviour.made_up import call, confirmed
from tfrepro.ci import upcoming
from tfrepro.project.matrix.model import Matrix, Release
from tfrepro.record.surveys.behaviour import describing, indexed


def test_only_the_last_candidate_or_patch_of_each_later_minor_is_surveyed():
    published = ["2.9.0", "2.9.2", "2.9.1", "2.10.0rc0", "2.10.0rc1", "2.11.0.dev1", "2.8.9"]
    assert upcoming.newest_after("2.9.1", published) == ["2.9.2", "2.10.0rc1"]
    assert upcoming.newest_after("2.10.0", published) == []


def test_a_change_in_a_nightly_is_reported_with_its_script(monkeypatch):
    findings = confirmed({call("<b>"): ["1", "2", "2", "2", "3"]})
    monkeypatch.setattr(indexed, "overview", lambda _: describing.overview(findings))
    monkeypatch.setattr(indexed, "details", lambda _, key: describing.details(findings)[key])
    record = SimpleNamespace(matrix=Matrix(releases=[Release(tf="2.17.1", python="3.11")]))

    (change,) = upcoming.changes_to_come(record)
    (report,) = upcoming.bug_reports(record, [change])

    assert upcoming.alert(change).startswith("With TensorFlow nightly: ")
    assert "dev2024" not in upcoming.alert(change)
    assert "<summary>&lt;b&gt;" in report
    assert "```python\n" in report and "\npass\n" in report
    assert "TensorFlow 2.17.1 with Keras 3.6.0:\n\n```text\noutput => 2" in report
    assert "2.18.0.dev20240901 with Keras 3.7.0.dev1:\n\n```text\noutput => 3" in report
