"""Commands that overwrite or delete text. Each carries the base that its author saw."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django import forms
from django.utils.translation import gettext as _

from campaigns.commands import CommandRejectedError, compute_version_token
from campaigns.components.conflicts import ConflictDialog, build_conflict_sections
from campaigns.fields import EditBaseField, MultilineField, SingleLineField
from campaigns.merging.fields import Base, FieldConflict, matches_base, merge_fields
from campaigns.merging.lines import Choice


@dataclass(frozen=True)
class Edit:
    """Pass only `current` values that the author can view, because a conflict displays them."""

    bases: Mapping[str, Base]
    # `<choice>:<token>`, from the conflict dialog.
    conflict_choice: str
    form_fields: Mapping[str, forms.Field]

    def merge_changes(
        self, current: Mapping[str, Any], submitted: Mapping[str, Any]
    ) -> dict[str, Any]:
        """Return the merged values that differ from `current`, or reject with the dialog."""
        multiline_names = [name for name in submitted if _is_multiline(self.form_fields.get(name))]
        merge = merge_fields(self.bases, current, submitted, multiline_names)
        if merge.conflicts:
            can_keep_both = any(conflict.name in multiline_names for conflict in merge.conflicts)
            choice = self.require_choice(merge.conflicts, can_keep_both=can_keep_both)
            merge = merge_fields(self.bases, current, submitted, multiline_names, choice)
        for name in multiline_names:
            if name in merge.changes and merge.changes[name] != submitted[name]:
                self._validate_merged_text(name, merge.changes[name])
        return merge.changes

    def merge_field(self, name: str, current: str, submitted: str) -> str:
        changes: dict[str, str] = self.merge_changes({name: current}, {name: submitted})
        return changes.get(name, current)

    def confirm_deletion(self, **current: object) -> None:
        """Reject with the dialog if a `current` value differs from its base, until confirmed."""
        conflicts = [
            FieldConflict(name, str(value), str(value))
            for name, value in current.items()
            if name in self.bases and not matches_base(self.bases[name], value)
        ]
        if conflicts:
            self.require_choice(conflicts, is_deletion=True)

    def require_choice(
        self,
        conflicts: Sequence[FieldConflict],
        *,
        can_keep_both: bool = False,
        is_deletion: bool = False,
    ) -> Choice:
        """Return the choice made for exactly these `conflicts`, or reject with the dialog."""
        token = compute_version_token(*conflicts)
        for choice in Choice:
            if self.conflict_choice == f"{choice}:{token}":
                return choice
        labels = {name: str(field.label or "") for name, field in self.form_fields.items()}
        sections = build_conflict_sections(conflicts, labels)
        dialog = ConflictDialog("edit-conflict", sections, token, can_keep_both, is_deletion)
        raise CommandRejectedError(_("Not saved: someone changed this meanwhile."), dialog=dialog)

    def _validate_merged_text(self, name: str, text: str) -> None:
        try:
            self.form_fields[name].clean(text)
        except forms.ValidationError as error:
            message = _("With what was saved while you were writing: %(problem)s")
            raise CommandRejectedError(
                message % {"problem": error.messages[0]}, field=name
            ) from None


class EditForm(forms.Form):
    """Passes `base` and `conflict_choice` to its action as one argument, `edit`."""

    base: forms.Field = EditBaseField()
    conflict_choice = forms.CharField(required=False, widget=forms.HiddenInput)

    def full_clean(self) -> None:
        super().full_clean()
        if self.is_bound:
            bases = self.cleaned_data.pop("base", {})
            conflict_choice = self.cleaned_data.pop("conflict_choice", "")
            self.cleaned_data["edit"] = Edit(bases, conflict_choice, self.fields)


def _is_multiline(field: forms.Field | None) -> bool:
    return isinstance(field, MultilineField) and not isinstance(field, SingleLineField)
