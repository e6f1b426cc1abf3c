from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth import password_validation
from django.contrib.auth.backends import AllowAllUsersModelBackend
from django.contrib.auth.forms import AuthenticationForm, UsernameField
from django.utils.translation import gettext_lazy as _

from accounts.models import MAX_NAME_LENGTH, User
from accounts.signals import guest_signing_in


def build_new_password_field(label: Any) -> forms.CharField:
    return forms.CharField(
        label=label,
        help_text=_("At least 8 characters."),
        strip=False,
        max_length=1000,
        validators=[password_validation.validate_password],
        widget=forms.PasswordInput({"autocomplete": "new-password"}, render_value=True),
    )


class SignInForm(AuthenticationForm):
    bring_seats = forms.BooleanField(
        label=_("Bring my guest seats to this account"), required=False, initial=True
    )
    error_messages = AuthenticationForm.error_messages | {
        "invalid_login": _("This username and password do not match an account.")
    }

    def clean(self) -> dict[str, Any]:
        """Check the password before the suspension, so that a wrong password reveals nothing."""
        if not self.errors:
            self.user_cache = AllowAllUsersModelBackend().authenticate(
                self.request, self.cleaned_data["username"], self.cleaned_data["password"]
            )
            if self.user_cache is None:
                raise self.get_invalid_login_error()
            self.confirm_login_allowed(self.user_cache)
            self._validate_guest_sign_in()
        return self.cleaned_data

    def _validate_guest_sign_in(self) -> None:
        user = self.request and self.request.user
        if isinstance(user, User) and user.is_guest:
            guest_signing_in.send(
                User,
                guest=user,
                account=self.user_cache,
                brings_seats=self.cleaned_data["bring_seats"],
            )


class SignUpForm(forms.ModelForm[User]):
    username = UsernameField(
        label=_("Username"),
        help_text=_("To sign in with. Letters and digits, with no spaces."),
        max_length=MAX_NAME_LENGTH,
        widget=forms.TextInput({"autofocus": True}),
    )
    password = build_new_password_field(_("Password"))

    class Meta:
        model = User
        fields = ["username"]

    def clean_username(self) -> str:
        return User.normalize_username(self.cleaned_data["username"])

    def build_user(self) -> User:
        """Return the unsaved user. A guest keeps `name`; otherwise it defaults to the username."""
        self.instance.name = self.instance.name or self.data["username"].strip()[:MAX_NAME_LENGTH]
        self.instance.set_password(self.cleaned_data["password"])
        return self.instance


class NewPasswordForm(forms.Form):
    password = build_new_password_field(_("New password"))


class CurrentPasswordForm(forms.Form):
    current = forms.CharField(
        label=_("Current password"),
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )

    def __init__(self, user: User, data: Any) -> None:
        super().__init__(data)
        self.user = user

    def clean_current(self) -> None:
        if not self.user.check_password(self.cleaned_data["current"]):
            raise forms.ValidationError(_("This is not your current password."))


class ChangePasswordForm(CurrentPasswordForm, NewPasswordForm):
    field_order = ["current", "password"]


class ProfileForm(forms.ModelForm[User]):
    language = forms.ChoiceField(
        label=_("Language"),
        required=False,
        choices=[("", _("Browser default")), *settings.LANGUAGES],
    )

    class Meta:
        model = User
        fields = ["name", "language"]
        help_texts = {"name": _("The name you start with in a new campaign.")}
