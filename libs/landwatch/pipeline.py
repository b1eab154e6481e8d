"""The stages in one process, with scratch folders where the services have a bucket."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from geopandas import GeoDataFrame

from landwatch.inputs import SurveyInput
from landwatch.memory import release_memory
from landwatch_analysis.audit import audit_site
from landwatch_analysis.classify import classify_block
from landwatch_analysis.compare import compare
from landwatch_analysis.join import join_blocks
from landwatch_analysis.results import SiteResults
from landwatch_analysis.segment import segment_block
from landwatch_analysis.survey import MappedSurvey
from landwatch_analysis.thresholds import Thresholds
from landwatch_contracts.cores import thread_count
from landwatch_contracts.enums import LayerKind
from landwatch_geo.blocks import BlockFolder
from landwatch_geo.cores import map_on_cores
from landwatch_geo.grid import Block, Grid
from landwatch_geo.layer import Layer
from landwatch_geo.preprocess import Reference, preprocess
from landwatch_models.model import Model

OnProgress = Callable[[str, int, int], None]
"""Called with what is being done, the steps done, and the steps in all."""


@dataclass
class Pipeline:
    model: Model
    thresholds: Thresholds
    scratch: Path
    on_progress: OnProgress
    seconds: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))

    def run(
        self, site: str, inputs: Sequence[SurveyInput], layers: Mapping[LayerKind, Layer]
    ) -> SiteResults:
        grid = Grid.at(*inputs[0].orthophoto.centre, self.model.card.resolution_m)
        surveys: list[MappedSurvey] = []
        comparisons = []
        for given in inputs:
            survey = self.map_survey(given, grid, surveys)
            with self.stage("change-detect", f"Comparing {survey.name}"):
                comparisons.append(compare(survey, surveys, self.thresholds))
            surveys.append(survey)
        with self.stage("ledger-audit", "Checking the rules"):
            changes = [comparison.changes for comparison in comparisons]
            audit = audit_site(site, surveys, changes, layers, self.thresholds)
        return SiteResults(
            name=site or surveys[-1].name,
            model=f"{self.model.card.name} {self.model.card.id}",
            surveys=surveys,
            summaries={s.id: c.summary for s, c in zip(surveys, comparisons, strict=True)},
            findings=audit.findings,
            register=audit.register,
            layers=layers,
            stage_seconds=dict(self.seconds),
        )

    def map_survey(
        self, given: SurveyInput, grid: Grid, earlier: Sequence[MappedSurvey]
    ) -> MappedSurvey:
        files, survey_id = given.files, f"survey-{len(earlier) + 1}"
        image, cover, heights = (
            BlockFolder(self.scratch / survey_id / name) for name in ("image", "cover", "heights")
        )
        references = [
            Reference(s.coverage, s.image) for s in earlier if s.alignment.state != "failed"
        ]
        with self.stage("preprocess", f"Reading {files.name}"):
            prepared = preprocess(
                given.orthophoto, files.dsms, given.options, grid, references, image, heights
            )

        footprints = self.map_blocks(files.name, image, cover, grid)
        return MappedSurvey(
            id=survey_id,
            name=files.name,
            date=files.date,
            grid=grid,
            coverage=prepared.coverage,
            quality=prepared.quality,
            alignment=prepared.alignment,
            image=image,
            cover=cover,
            heights=heights,
            read_footprints=lambda: footprints,
        )

    def map_blocks(
        self, name: str, image: BlockFolder, cover: BlockFolder, grid: Grid
    ) -> GeoDataFrame:
        """Segments and classifies. The network leaves the interpreter to the other's loops."""
        segmenting: list[float] = []

        def footprints(block: Block) -> GeoDataFrame:
            started, pixels = time.perf_counter(), image[block]
            cover[block] = found = segment_block(pixels, block, grid, self.model)
            segmenting.append(time.perf_counter() - started)
            return classify_block(pixels, found, block, grid, self.model, self.thresholds)

        # The largest first, so that no core is left with a whole block at the end.
        blocks = sorted(image, key=lambda block: -image[block].pixels.size)
        threads = min(len(blocks) or 1, max(thread_count(), self.model.workers))
        pieces = []
        self.on_progress(task := f"Mapping {name}", 0, len(blocks))
        started = time.perf_counter()
        for piece in map_on_cores(footprints, blocks, threads):
            pieces.append(piece)
            self.on_progress(task, len(pieces), len(blocks))
        joined = join_blocks(pieces, grid, self.thresholds)
        release_memory()
        self.seconds["segment"] += (share := sum(segmenting) / threads)
        self.seconds["classify"] += time.perf_counter() - started - share
        return joined

    @contextmanager
    def stage(self, name: str, task: str) -> Iterator[None]:
        started = time.perf_counter()
        self.on_progress(task, 0, 1)
        yield
        release_memory()
        self.on_progress(task, 1, 1)
        self.seconds[name] += time.perf_counter() - started
