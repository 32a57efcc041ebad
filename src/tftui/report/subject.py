"""What every form of the report is about."""

from dataclasses import dataclass

from tftui.analysis.diagnosis import Diagnosis, main_run
from tftui.analysis.verdict import blind_spots, damage
from tftui.ingest import Ingest
from tftui.model.run import Run


@dataclass
class Subject:
    ingest: Ingest
    diagnoses: list[Diagnosis]

    @classmethod
    def of(cls, ingest: Ingest) -> "Subject":
        return cls(ingest, [Diagnosis(run) for run in ingest.log.runs or [Run(None, 1)]])

    @property
    def name(self) -> str:
        return self.ingest.source.name

    @property
    def lines(self) -> int:
        return self.ingest.lines.count

    @property
    def main(self) -> Diagnosis:
        return main_run(self.diagnoses)

    @property
    def notes(self) -> list[str]:
        return [*self.ingest.notes, *damage(self.main), *blind_spots(self.main)]
