"""Users, their devices, account links and the sign-up policy."""

from typing import ClassVar
from uuid import uuid4

from django.conf import settings
from django.contrib.auth import hashers
from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.links import TokenLink

MAX_NAME_LENGTH = 60


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> User:
        # Case-insensitive, because mobile keyboards capitalize the first letter.
        return self.get(username=User.normalize_username(username or ""))

    def create_user(self, username: str, password: str | None = None, **fields: object) -> User:
        user = User(username=User.normalize_username(username), **{"name": username, **fields})
        user.set_password(password)
        user.save()
        return user

    def create_guest(self, name: str) -> User:
        """Create a user with no password, identified only by a session cookie."""
        return self.create_user(f"guest:{uuid4().hex}", name=name, is_guest=True)


class User(AbstractBaseUser):
    username = models.CharField(
        _("username"),
        max_length=MAX_NAME_LENGTH,
        unique=True,
        validators=[UnicodeUsernameValidator()],
        error_messages={"unique": _("Someone already has this username.")},
    )
    name = models.CharField(_("name"), max_length=MAX_NAME_LENGTH)
    is_guest = models.BooleanField(default=False)
    is_owner = models.BooleanField(default=False)
    is_active = models.BooleanField(default=True)
    # If empty, the browser's language is used.
    language = models.CharField(_("language"), max_length=8, blank=True, choices=settings.LANGUAGES)
    joined_at = models.DateTimeField(default=timezone.now)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "username"

    def __str__(self) -> str:
        return self.name

    def check_password(self, raw_password: str | None) -> bool:
        """Skip Django's rehashing: a new hash would end the user's sessions on other devices."""
        return hashers.check_password(raw_password, self.password)

    @classmethod
    def normalize_username(cls, username: str) -> str:
        return super().normalize_username(username).lower()


class Device(models.Model):
    """A browser's session, indexed by user. The row outlives the session, to explain its end."""

    uid = models.UUIDField(default=uuid4, unique=True, editable=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="devices")
    session_key = models.CharField(max_length=40, unique=True)
    # For example "Firefox · Linux". Empty if the User-Agent header is missing or unknown.
    browser = models.CharField(max_length=40, blank=True)
    last_used_at = models.DateTimeField()


class AccountLink(TokenLink):
    """A single-use link that creates an account or resets a password."""

    class Purpose(models.TextChoices):
        OWNER = "owner"
        SIGN_UP = "sign_up"
        RESET = "reset"

    purpose = models.CharField(max_length=8, choices=Purpose)
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")


class SitePolicy(models.Model):
    """Site-wide settings chosen by the owner. A singleton row."""

    sign_up_is_open = models.BooleanField(default=False)

    @classmethod
    def get_current(cls) -> SitePolicy:
        return cls.objects.first() or cls(pk=1)
