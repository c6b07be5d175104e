"""The report as JUnit XML. A case fails exactly where `report` does: a recorded finding passes."""

from xml.etree import ElementTree as xml

from certify.audit.verdicts import Audit, Judged
from certify.views import words
from certify.views.display import safe

_TOTALS = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}


def report(audit: Audit) -> str:
    root = xml.Element("testsuites", name="certify", time=f"{audit.seconds:.2f}")
    for audited in audit.results:
        suite = xml.SubElement(root, "testsuite", name=audited.result.id)
        for judged in audited.judged.values():
            if judged in audited.claims or judged.trouble or judged.settled.mistake:
                _case(suite, judged)
    for mistake in audit.module_mistakes:
        suite = xml.SubElement(root, "testsuite", name=safe(mistake.place.file))
        case = xml.SubElement(suite, "testcase", classname=safe(mistake.place.file), name="import")
        xml.SubElement(case, "error", message=safe(str(mistake)))
    for element in (root, *root):
        element.attrib |= {name: str(len(list(element.iter(tag)))) for name, tag in _TOTALS.items()}
    del root.attrib["skipped"]  # the schema has it for a suite alone
    xml.indent(root)
    return xml.tostring(root, encoding="unicode", xml_declaration=False) + "\n"


def _case(suite: xml.Element, judged: Judged) -> None:
    claim = judged.claim
    case = xml.SubElement(suite, "testcase", classname=safe(claim.result.id), name=safe(claim.id))
    if error := judged.settled.mistake or judged.settled.fault:
        xml.SubElement(case, "error", message=safe(error))
    elif judged.problem:
        xml.SubElement(case, "failure", message=safe(judged.problem))
    elif judged.verdict in ("unknown", "cited"):
        xml.SubElement(case, "skipped", message=safe(": ".join(filter(None, (judged.verdict, judged.reason)))))
    lines = [f"{judged.verdict}: {claim.text}", words.marked(claim.mark), str(claim.place)]
    lines += [*words.assignments(words.witness_record(judged)), words.outcome(judged)]
    xml.SubElement(case, "system-out").text = "\n".join(safe(line) for line in lines if line)
