"""Copies rows with new keys, uids and names. Uses raw SQL because there are 200,000 of them."""

import re
from collections.abc import Callable, Sequence
from datetime import timedelta
from typing import Any

from django.apps import apps
from django.core.management.color import no_style
from django.db import connection, models, transaction

from bench.generator.text import TextGenerator
from campaigns.event_types import EventFlag, list_event_kinds
from campaigns.models import Campaign, CampaignScopedModel, Event, PlaySession, Seat
from campaigns.models.campaign import UID_LENGTH
from campaigns.write_tracking import allow_untracked_writes
from resolution.scenes.events import SESSION_ENDED, SESSION_STARTED
from sheets.models import Character

AnyQuerySet = models.QuerySet[Any]
ValueTransform = Callable[[Any], Any]

SEASON_DURATION = timedelta(weeks=10)
_UID_PATTERN = re.compile(rf"\b\w{{{UID_LENGTH}}}\b")
_REVISION_FIELDS = ("revision", "touched", "ended_revision")


@allow_untracked_writes()
def duplicate_season(campaign_uid: str, season_count: int, text_generator: TextGenerator) -> None:
    """Duplicate a campaign's rows into `season_count` seasons, the last of which ends now."""
    campaign = Campaign.objects.get(uid=campaign_uid)
    querysets = _list_campaign_querysets(campaign)
    season_querysets = [queryset for queryset in querysets if queryset.model is not Seat]
    copier = RowCopier(season_querysets, text_generator)
    session_count = PlaySession.objects.filter(campaign=campaign).count()
    with transaction.atomic():
        copier.backdate_rows(SEASON_DURATION * (season_count - 1))
        for season in range(1, season_count):
            time_offset = SEASON_DURATION * (season + 1 - season_count)
            copier.insert_copy(season, campaign.revision, session_count, time_offset)
        last_revision = campaign.revision * season_count
        written = dict.fromkeys(campaign.written, last_revision)
        Campaign.objects.filter(pk=campaign.pk).update(revision=last_revision, written=written)


@allow_untracked_writes()
def duplicate_campaign(
    campaign_uid: str, campaign_count: int, text_generator: TextGenerator
) -> None:
    campaign = Campaign.objects.get(uid=campaign_uid)
    querysets = [Campaign.objects.filter(pk=campaign.pk), *_list_campaign_querysets(campaign)]
    copier = RowCopier(querysets, text_generator)
    with transaction.atomic():
        for number in range(1, campaign_count):
            copier.insert_copy(number)


def _list_campaign_querysets(campaign: Campaign) -> list[AnyQuerySet]:
    scoped_models = (model for model in apps.get_models() if issubclass(model, CampaignScopedModel))
    players = Character.players.through.objects.filter(character__campaign=campaign)
    return [*(model._base_manager.filter(campaign=campaign) for model in scoped_models), players]


class RowCopier:
    """Copies rows. They must be the newest of their tables, because copies take the next keys."""

    def __init__(self, querysets: Sequence[AnyQuerySet], text_generator: TextGenerator) -> None:
        self.text_generator = text_generator
        self.names = list(text_generator.names)
        self.querysets = [queryset for queryset in querysets if queryset.exists()]
        self.rows_by_model = {
            queryset.model: _fetch_raw_rows(queryset) for queryset in self.querysets
        }
        self.key_spans = {
            model: rows[-1][0] - rows[0][0] + 1 for model, rows in self.rows_by_model.items()
        }
        self.uids: list[str] = []
        for queryset in self.querysets:
            if hasattr(queryset.model, "uid"):
                self.uids += queryset.values_list("uid", flat=True)

    def backdate_rows(self, offset: timedelta) -> None:
        for queryset in self.querysets:
            date_fields = (
                field.name
                for field in queryset.model._meta.fields
                if isinstance(field, models.DateTimeField)
            )
            queryset.update(**{name: models.F(name) - offset for name in date_fields})

    def insert_copy(
        self,
        number: int,
        revision_count: int = 0,
        session_count: int = 0,
        time_offset: timedelta = timedelta(),
    ) -> None:
        replacements = {
            uid: self.text_generator.random.randbytes(UID_LENGTH // 2).hex() for uid in self.uids
        }
        replacements |= {name: self.text_generator.generate_name() for name in self.names}

        def build_transform(field: models.Field[Any, Any]) -> ValueTransform:
            if field.primary_key or field.is_relation:
                key_model: Any = field.related_model or field.model
                step = self.key_spans.get(key_model, 0)
            elif isinstance(field, models.DateTimeField):
                return lambda timestamp: timestamp + time_offset
            elif isinstance(field, models.CharField | models.TextField | models.JSONField):
                return lambda text: _UID_PATTERN.sub(
                    lambda match: replacements.get(match[0], match[0]), text
                )
            elif field.name in _REVISION_FIELDS:
                step = revision_count
            else:
                step = session_count if (field.model, field.name) == (PlaySession, "number") else 0
            return (lambda value: value + number * step) if step else (lambda value: value)

        for model, rows in self.rows_by_model.items():
            transforms = [build_transform(field) for field in model._meta.fields]
            copies = [_transform_row(row, transforms) for row in rows]
            if model is Event:
                self._rewrite_events(copies, number * session_count)
            _insert_rows(model, copies)

    def _rewrite_events(self, events: list[list[Any]], session_offset: int) -> None:
        """Give each post new text, so that the search index has a realistic size."""
        columns = [field.name for field in Event._meta.fields]
        kind_index, text_index, params_index = map(columns.index, ("kind", "text", "params"))
        post_kinds = list_event_kinds(EventFlag.POST)
        for event in events:
            if event[kind_index] in post_kinds:
                event[text_index] = self.text_generator.generate_post()
            elif event[kind_index] in (SESSION_STARTED.kind, SESSION_ENDED.kind):
                event[params_index] = re.sub(
                    r'(?<="number": )\d+',
                    lambda match: str(int(match[0]) + session_offset),
                    event[params_index],
                )


def _transform_row(row: Sequence[Any], transforms: Sequence[ValueTransform]) -> list[Any]:
    """Apply `transforms` by column. Null, zero and empty values are copied unchanged."""
    return [value and transform(value) for transform, value in zip(transforms, row, strict=True)]


def _fetch_raw_rows(queryset: AnyQuerySet) -> list[tuple[Any, ...]]:
    columns = (field.attname for field in queryset.model._meta.fields)
    with connection.cursor() as cursor:
        cursor.execute(*queryset.order_by("pk").values_list(*columns).query.sql_with_params())
        return list(cursor.fetchall())


def _insert_rows(model: type[models.Model], rows: list[list[Any]]) -> None:
    columns = ", ".join(f'"{field.column}"' for field in model._meta.fields)
    placeholders = ", ".join(["%s"] * len(rows[0]))
    insert_sql = f"INSERT INTO {model._meta.db_table} ({columns}) VALUES ({placeholders})"
    with connection.cursor() as cursor:
        cursor.executemany(insert_sql, rows)
        for statement in connection.ops.sequence_reset_sql(no_style(), [model]):
            cursor.execute(statement)
