"""Models, and which one maps each site."""

from pathlib import Path

from fastapi import APIRouter, Request
from sqlmodel import col, or_, select
from starlette.concurrency import run_in_threadpool

from landwatch_analysis.thresholds import read_thresholds
from landwatch_contracts.errors import InputError
from landwatch_contracts.manifest import SiteName
from landwatch_contracts.messages import SiteChanged
from landwatch_contracts.resources import AssignmentInfo, ModelInfo, NewAssignment
from landwatch_models.model import load_model
from landwatch_platform.errors import NotFoundError
from landwatch_platform.model_store import (
    MODEL_BYTES,
    shipped_model_id,
    store_model,
    unpack_model,
)
from landwatch_platform.site_plan import read_plan
from landwatch_platform.tables.portal import Assignment, StoredModel
from landwatch_platform.work import Work
from landwatch_portal.access import Admin, AdminOfAll
from landwatch_portal.dependencies import Committed, Scratch, receive_file
from landwatch_portal.promotion import score_model

router = APIRouter(prefix="/api", tags=["models"])


@router.get("/models")
def list_models(_: Admin, work: Committed) -> list[ModelInfo]:
    rows = work.session.exec(select(StoredModel).order_by(col(StoredModel.created_at)))
    return [ModelInfo(**row.model_dump()) for row in rows]


@router.post("/models", max_body_size=MODEL_BYTES + 1)
async def push_model(
    caller: AdminOfAll, request: Request, work: Committed, scratch: Scratch
) -> ModelInfo:
    """The body is a zip of a model folder's files."""
    await receive_file(request, scratch / "model.zip", MODEL_BYTES)
    return await run_in_threadpool(_keep_model, work, scratch, caller.name)


@router.get("/sites/{site}/model")
def list_assignments(_: Admin, site: SiteName, work: Committed) -> list[AssignmentInfo]:
    """Oldest first."""
    return [AssignmentInfo(**row.model_dump()) for row in _history(work, site)]


@router.put("/sites/{site}/model")
def assign_model(
    caller: Admin, site: SiteName, wanted: NewAssignment, work: Committed
) -> AssignmentInfo:
    """Refuses one that scores worse. Every survey of the site is then mapped again with it."""
    work.lock("assignments", site)
    plan, model = read_plan(work.session, site), _find(work, wanted.model)
    previous = plan.model_id or shipped_model_id()
    row = Assignment(site=site, model=model.id, previous_model=previous, author=caller.name)
    if model.id == plan.model_id:
        return AssignmentInfo(**row.model_dump())
    if plan.active and not wanted.force:
        try:
            trial = score_model(work, plan, model.id)
        except InputError as error:
            raise InputError(f"{error} Or assign it unscored, with --force.") from None
        if not trial.passed:
            raise InputError(
                f"{model.name} ({model.id}) scores worse on {site} than the model in use: IoU "
                f"{trial.candidate_iou:.3f} against {trial.current_iou:.3f} with the register. "
                "It was not assigned; --force overrides this."
            )
        row.score, row.previous_score = trial.candidate_iou, trial.current_iou
    return _assign(work, row)


@router.post("/sites/{site}/model/rollback")
def roll_back(caller: Admin, site: SiteName, work: Committed) -> AssignmentInfo:
    """Undoes the latest assignment that still stands."""
    work.lock("assignments", site)
    standing: list[Assignment] = []
    for row in _history(work, site):
        standing = standing[:-1] if row.is_rollback else [*standing, row]
    if not standing:
        raise InputError(f"{site} still has its first model, so there is nothing to roll back.")
    model, previous = str(standing[-1].previous_model), standing[-1].model
    row = Assignment(
        site=site, model=model, previous_model=previous, is_rollback=True, author=caller.name
    )
    return _assign(work, row)


def _assign(work: Work, row: Assignment) -> AssignmentInfo:
    work.session.add(row)
    work.publish(SiteChanged(site=row.site))
    return AssignmentInfo(**row.model_dump())


def _history(work: Work, site: str) -> list[Assignment]:
    history = select(Assignment).where(Assignment.site == site).order_by(col(Assignment.number))
    return list(work.session.exec(history))


def _find(work: Work, name: str) -> StoredModel:
    """By id, or else the newest of that name."""
    named = select(StoredModel).where(or_(StoredModel.id == name, StoredModel.name == name))
    order = (col(StoredModel.id) == name).desc(), col(StoredModel.created_at).desc()
    if (row := work.session.exec(named.order_by(*order)).first()) is None:
        raise NotFoundError(f"There is no model {name}. See `landwatch model list`.")
    return row


def _keep_model(work: Work, scratch: Path, author: str) -> ModelInfo:
    unpack_model(scratch / "model.zip", folder := scratch / "model")
    try:
        read_thresholds(load_model(folder).card.thresholds)
    except InputError as error:
        raise InputError(str(error).replace(f"{scratch}/", "")) from None
    return ModelInfo(**store_model(work, folder, author).model_dump())
