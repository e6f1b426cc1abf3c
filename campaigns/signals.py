from django.dispatch import Signal

# Django sends no signal for `QuerySet.update`. Arguments: `campaign_id`, `uid`, `field_names`.
post_update = Signal(use_caching=True)

# A command transaction is about to commit. Receivers are on the hot path. Argument: `context`.
pre_commit = Signal(use_caching=True)

# A command transaction was committed. Arguments: `campaign_uid`, `revision`.
revision_committed = Signal(use_caching=True)

# A deleted campaign is being restored, so its links must be revoked. Argument: `context`.
campaign_restored = Signal()

# A seat is getting a holder other than by a link of its own. Argument: `seat`.
seat_reassigned = Signal()

# A user created a campaign, and chose a pack or none. Arguments: `seat`, `pack_key`.
campaign_created = Signal()

# A command is about to delete a row of a model that is otherwise only soft-deleted or archived.
# Unlike a `pre_delete` receiver, one of this signal does not slow a purge. Argument: `instance`.
pre_discard = Signal()
