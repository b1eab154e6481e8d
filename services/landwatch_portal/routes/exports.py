"""The files that `run` writes, from what is stored."""

import zipfile

from fastapi import APIRouter
from fastapi.responses import FileResponse

from landwatch_contracts.manifest import SiteName
from landwatch_portal.access import Inspector
from landwatch_portal.dependencies import Committed, Scratch
from landwatch_portal.results import load_results
from landwatch_reports.outputs import write_outputs

router = APIRouter(prefix="/api/sites/{site}", tags=["exports"])


@router.get("/export", response_class=FileResponse)
def export(
    _: Inspector, site: SiteName, work: Committed, scratch: Scratch, polygons: bool = False
) -> FileResponse:
    """A zip."""
    write_outputs(load_results(work, site), scratch / "out", polygons=polygons)
    with zipfile.ZipFile(scratch / "out.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
        for path in (scratch / "out").iterdir():
            packed.write(path, path.name)
    return FileResponse(scratch / "out.zip", media_type="application/zip", filename=f"{site}.zip")
