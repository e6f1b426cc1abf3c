"""Signals for the apps that depend on this one, which it cannot import."""

from django.dispatch import Signal

# Sessions of `user_id` may have lost their validity or a seat, so its sockets must reconnect.
sessions_ended = Signal()
# `guest` is about to sign in to `account`, with its seats if `brings_seats`. A receiver raises
# `ValidationError` to reject the sign-in.
guest_signing_in = Signal()
# `guest` signed in to `account` and asked to transfer their seats to it.
guest_merged = Signal()
# The only session of `guest` now belongs to an account, with or without the guest's seats.
guest_replaced = Signal()
# The guest `user` became an account.
guest_registered = Signal()
# `user` got a new password or was suspended, so other devices must lose the seats of `user`.
credentials_revoked = Signal()
