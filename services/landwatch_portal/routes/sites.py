"""A site exists from its first survey, layer or model."""

from fastapi import APIRouter
from sqlmodel import func, select

from landwatch_contracts.enums import Verdict
from landwatch_contracts.manifest import SiteName
from landwatch_contracts.resources import Role, SiteInfo
from landwatch_platform.errors import NotFoundError
from landwatch_platform.tables.ingest import Survey
from landwatch_platform.tables.ledger_audit import Finding
from landwatch_platform.tables.portal import Assignment, LayerVersion
from landwatch_platform.work import Work
from landwatch_portal.access import Anyone
from landwatch_portal.dependencies import Committed
from landwatch_portal.progress import Progress
from landwatch_portal.results import LISTED
from landwatch_portal.standing import STATUS, standing

router = APIRouter(prefix="/api/sites", tags=["sites"])


def site_names(work: Work) -> list[str]:
    columns = Survey.site, LayerVersion.site, Assignment.site
    return sorted({name for c in columns for name in work.session.exec(select(c).distinct())})


@router.get("")
def list_sites(caller: Anyone, work: Committed) -> list[str]:
    return [site for site in site_names(work) if caller.reaches(site)]


@router.get("/{site}")
def get_site(caller: Anyone, site: SiteName, work: Committed) -> SiteInfo:
    """An uploader is not told of findings."""
    if site not in site_names(work):
        raise NotFoundError(f"There is no site {site}. Upload a survey to make it.")
    progress = Progress(work.session, site)
    settled = progress.is_settled
    counts = standing(site, Finding.verdict, func.count()).where(STATUS.in_(LISTED))
    found: dict[Verdict, int] = {}
    if caller.role is not Role.UPLOADER:
        found = {Verdict(v): count for v, count in work.session.execute(counts.group_by("verdict"))}
    return SiteInfo(
        name=site,
        model=progress.plan.model_id or None,
        settled=settled,
        error=None if settled else progress.obstacle,
        findings=found,
        notes=progress.audit.notes if progress.audit else [],
    )
