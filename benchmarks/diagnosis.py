"""How many errors from public threads `diagnose` explains: python -m benchmarks.diagnosis PART

A version error is explained if the first answer has all of its `terms`. Any answer to another
error is false blame. Hints count as neither. errors/README.md describes the sample.
"""

import argparse
import json
import re
from collections import Counter
from pathlib import Path
from typing import Any

import tfrepro

SAMPLE = Path(__file__).with_name("errors")
OUTCOMES = {
    "version": ("explained", "answered without the cause", "not answered"),
    "other": ("blamed on a version", "not blamed"),
}


def first_answer(error: str) -> str:
    """Give the words of the answer that is shown first, without its quote of the error."""
    found = tfrepro.diagnose(error)
    known: dict[str, list[str]] = {"likely": [], "possible": []}
    for each in found.matches:
        known[each.confidence].append("\n".join([each.title, *each.range, each.cause]))
    facts = (f"{each.subject}: {each.summary}" for each in found.facts)
    answers = [*known["likely"], *facts, *known["possible"]]
    return answers[0] if answers else ""


def outcome(case: dict[str, Any], answer: str) -> str:
    """Judge an answer by the case's labels."""
    if case["label"] == "other":
        return "blamed on a version" if answer else "not blamed"
    if not answer:
        return "not answered"
    is_named = all(re.search(term, answer, re.IGNORECASE) for term in case["terms"])
    return "explained" if is_named else "answered without the cause"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["working", "set-aside"])
    parser.add_argument("--show", action="store_true", help="print each error and its answer")
    arguments = parser.parse_args()

    lines = (SAMPLE / f"{arguments.part}.jsonl").read_text(encoding="utf-8").splitlines()
    counts: Counter[str] = Counter()
    for case in map(json.loads, lines):
        answer = first_answer(case["error"])
        counts[judged := outcome(case, answer)] += 1
        if arguments.show:
            print(f"[{judged}] {case['error']}\nCause: {case['cause']}\n{answer}\n")
    for label, outcomes in OUTCOMES.items():
        total = sum(counts[each] for each in outcomes)
        for each in outcomes:
            print(f"{label} errors {each}: {counts[each]} of {total} ({counts[each] / total:.0%})")


if __name__ == "__main__":
    main()
