"""Cursors. One holds the uid of an item that the seat was sent, so it counts no hidden row.

It is signed for one seat and one collection. A client therefore cannot probe the position of a
hidden uid, while a cursor stays valid if its item is hidden later.
"""

from collections.abc import Sequence
from typing import Literal, Protocol

from django.core.signing import BadSignature, Signer
from django.db.models import QuerySet
from pydantic import BaseModel, Field

from api.problems import ProblemError, build_validation_error
from api.selectors.resources import Listing
from campaigns.access import ViewContext
from campaigns.models import CampaignScopedModel


class HasUid(Protocol):
    uid: str


class PageParams(BaseModel):
    cursor: str = Field("", description="The `next_cursor` of the previous page.")
    limit: int = Field(50, ge=1, le=200, description="The maximum number of items.")


class ListParams(PageParams):
    order: Literal["oldest", "newest"] = Field("oldest", description="Which items come first.")


def encode_cursor(context: ViewContext, collection: str, value: str) -> str:
    return _build_signer(context, collection).sign(value)


def decode_cursor(context: ViewContext, collection: str, cursor: str) -> str:
    try:
        return _build_signer(context, collection).unsign(cursor)
    except BadSignature:
        raise _build_cursor_error() from None


def encode_row_cursor(context: ViewContext, model: type[CampaignScopedModel], uid: str) -> str:
    """With an empty `uid`, the cursor precedes every row."""
    return encode_cursor(context, model.__name__, uid)


def filter_after_cursor[M: CampaignScopedModel](
    context: ViewContext, rows: QuerySet[M], params: ListParams
) -> QuerySet[M]:
    is_ascending = params.order == "oldest"
    rows = rows.order_by("pk" if is_ascending else "-pk")
    uid = params.cursor and decode_cursor(context, rows.model.__name__, params.cursor)
    if not uid:
        return rows
    anchors = rows.model._base_manager.filter(campaign=context.snapshot.pk, uid=uid)
    anchor_pk = anchors.values_list("pk", flat=True).first()
    if anchor_pk is None:
        raise _build_cursor_error()
    return rows.filter(pk__gt=anchor_pk) if is_ascending else rows.filter(pk__lt=anchor_pk)


def select_page_rows[M: CampaignScopedModel](
    context: ViewContext, visible_rows: QuerySet[M], params: ListParams
) -> list[M]:
    """Return one row more than `params.limit`, from which `build_listing` detects a next page."""
    return list(filter_after_cursor(context, visible_rows, params)[: params.limit + 1])


def build_listing[Item: HasUid](
    context: ViewContext, model: type[CampaignScopedModel], items: Sequence[Item], limit: int
) -> Listing[Item]:
    has_more = len(items) > limit
    next_cursor = encode_row_cursor(context, model, items[limit - 1].uid) if has_more else None
    return Listing(items=list(items[:limit]), next_cursor=next_cursor)


def _build_signer(context: ViewContext, collection: str) -> Signer:
    return Signer(salt=f"api:{context.snapshot.uid}:{context.viewer.seat_uid}:{collection}")


def _build_cursor_error() -> ProblemError:
    detail = "It was not issued to this seat for this collection, or its item was deleted"
    return build_validation_error({"cursor": detail})
