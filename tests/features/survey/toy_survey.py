"""A whole survey in one module: whether each release's minor version is a multiple of a number."""

from typing import ClassVar, NamedTuple

from tfrepro.planning.spec import EnvironmentSpec
from tfrepro.record.surveys.measuring import Measurer, sheet_header
from tfrepro.record.surveys.sheets import Sheet
from tfrepro.record.surveys.survey import Survey
from tfrepro.worker.protocol import Script, Trial

SOURCE = """\
import tensorflow as tf
if int(tf.__version__.split(".")[1]) % {}:
    raise ValueError("the toy does not fit this release")
"""


class ToyProbe(NamedTuple):
    name: str
    digest: str


class ToySheet(Sheet):
    survey: ClassVar[str] = "toy"

    error: str = ""

    def verdicts(self):
        return {"dividing": "fail" if self.error else "pass"}

    def errors(self):
        return {"dividing": self.error} if self.error else {}


class ToyMeasurer(Measurer):
    def probes(self, suite):
        return [ToyProbe(f"by-{number}", str(number)) for number in (1, 2, 3)]

    def measure(self, probe, release, session, swapper):
        spec = EnvironmentSpec.plain(release)
        trial = Trial(Script("toy.py", SOURCE.format(probe.digest)))
        seen = swapper.run(spec, session.lock(spec), trial, probe.name)
        error = seen.exceptions[0].message if seen.exceptions else ""
        return ToySheet(**sheet_header(probe, release, session), error=error)


class ToySurvey(Survey):
    name = "toy"
    title = "Toys"
    sheet = ToySheet

    def measurers(self):
        return [ToyMeasurer()]
