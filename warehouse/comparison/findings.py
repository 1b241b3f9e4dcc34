"""The gate's findings, also as Markdown for a pull request and as JUnit XML for a CI system."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple
from xml.etree import ElementTree

from strandline.warehouse.tabular import cell_text

Status = Literal["passed", "failed", "undecided", "skipped"]
JUNIT_TAGS = {"failed": "failure", "undecided": "error", "skipped": "skipped"}


class GateFinding(NamedTuple):
    """The outcome of one check of the gate, which is one test case to a CI system."""

    subject: str
    check: str
    status: Status
    detail: str


@dataclass(frozen=True)
class Check:
    """The gate's findings. One is undecided where the two models could not be compared."""

    model: str
    baseline: str
    findings: list[GateFinding]

    def having(self, status: Status) -> list[GateFinding]:
        return [finding for finding in self.findings if finding.status == status]

    @property
    def passed(self) -> bool:
        return not self.having("failed") and not self.having("undecided")

    def summary(self) -> str:
        outcome = "passes" if self.passed else "fails" if self.having("failed") else "is undecided"
        statuses: tuple[Status, ...] = ("failed", "undecided", "passed", "skipped")
        counts = ", ".join(f"{len(self.having(s))} {s}" for s in statuses if self.having(s))
        return f"{self.model} {outcome} against {self.baseline}: {counts}"

    def markdown(self) -> str:
        lines = [f"### {_escaped(self.summary())}", ""]
        if problems := self.having("failed") + self.having("undecided"):
            lines += [*_table(problems), ""]
        if others := self.having("skipped") + self.having("passed"):
            lines += [
                "<details><summary>Other checks</summary>",
                "",
                *_table(others),
                "",
                "</details>",
            ]
        return "\n".join(lines) + "\n"

    def _repr_markdown_(self) -> str:
        return self.markdown()

    def junit(self) -> str:
        counts = {
            "tests": len(self.findings),
            "failures": len(self.having("failed")),
            "errors": len(self.having("undecided")),
            "skipped": len(self.having("skipped")),
        }
        attributes = {name: str(count) for name, count in counts.items()}
        suites = ElementTree.Element("testsuites", attributes)
        title = cell_text(f"{self.model} against {self.baseline}")
        suite = ElementTree.SubElement(suites, "testsuite", attributes, name=title)
        for finding in self.findings:
            subject, name, status, detail = map(cell_text, finding)
            case = ElementTree.SubElement(suite, "testcase", classname=subject, name=name)
            if status in JUNIT_TAGS:
                ElementTree.SubElement(case, JUNIT_TAGS[status], message=detail)
        ElementTree.indent(suites)
        return ElementTree.tostring(suites, "utf-8", xml_declaration=True).decode() + "\n"


def _table(findings: Sequence[GateFinding]) -> list[str]:
    rows = (f"| {' | '.join(map(_escaped, finding))} |" for finding in findings)
    return ["| Subject | Check | Status | Detail |", "|---|---|---|---|", *rows]


def _escaped(text: str) -> str:
    """An underscore inside a word is no markup, and stays readable."""
    return re.sub(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", cell_text(text))
