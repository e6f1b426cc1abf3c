from django import forms
from django.utils.http import urlsafe_base64_decode
from django.utils.translation import gettext as _
lazy from cryptography.hazmat.primitives.asymmetric.ec import SECP256R1, EllipticCurvePublicKey

from notifications.choices import MAX_ENDPOINT_LENGTH
from notifications.push.endpoints import find_allowed_origin


class SubscriptionForm(forms.Form):
    """The fields of a browser's `PushSubscription`."""

    endpoint = forms.CharField(max_length=MAX_ENDPOINT_LENGTH)
    # In base64url: an uncompressed P-256 point of 65 bytes, and a secret of 16 (RFC 8291).
    p256dh = forms.RegexField(r"\A[A-Za-z0-9_-]{87}=?\Z")
    auth = forms.RegexField(r"\A[A-Za-z0-9_-]{22}(==)?\Z")

    def clean_endpoint(self) -> str:
        endpoint: str = self.cleaned_data["endpoint"]
        if not find_allowed_origin(endpoint):
            raise forms.ValidationError(
                _("This site does not know this browser’s push service. Its host can allow it."),
                code="unknown_service",
            )
        return endpoint

    def clean_p256dh(self) -> str:
        key: str = self.cleaned_data["p256dh"]
        try:
            EllipticCurvePublicKey.from_encoded_point(SECP256R1(), urlsafe_base64_decode(key))
        except ValueError:
            raise forms.ValidationError("p256dh is not a point of the curve P-256.") from None
        return key
