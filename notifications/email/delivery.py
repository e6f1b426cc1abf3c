"""Builds one plain-text e-mail, sends it by SMTP and classifies the reply."""

import logging
import smtplib
from email.message import EmailMessage as MimeMessage
from email.utils import make_msgid
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import EmailMessage, mailers

from notifications.outbox.channels import UNREACHABLE, DeliveryResult

REJECTED = DeliveryResult("rejected")
# RFC 5322, section 2.1.1.
MAX_HEADER_LINE_LENGTH = 998

logger = logging.getLogger(__name__)


class UnfoldedEmailMessage(EmailMessage):
    """Python folds a URL longer than 78 characters into encoded words, which no client reads."""

    def message(self, **options: Any) -> MimeMessage:
        message: MimeMessage = super().message(**options)
        message.policy = message.policy.clone(max_line_length=MAX_HEADER_LINE_LENGTH)
        return message


def build_email(address: str, subject: str, body: str, unsubscribe_url: str = "") -> EmailMessage:
    headers = {
        # RFC 3834: an automatic responder must not answer.
        "Auto-Submitted": "auto-generated",
        # The default would disclose the server's host name.
        "Message-ID": make_msgid(domain=urlsplit(settings.PUBLIC_URL).hostname),
    }
    if unsubscribe_url:
        # RFC 8058.
        headers["List-Unsubscribe"] = f"<{unsubscribe_url}>"
        headers["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
    return UnfoldedEmailMessage(" ".join(subject.split()), body, to=[address], headers=headers)


def deliver_email(email: EmailMessage) -> DeliveryResult:
    """Retry after any error but a 5xx reply to the recipient or to the content (RFC 5321)."""
    try:
        # `email.send()` would leave the connection open after a failed login.
        with mailers.default as mailer:
            mailer.send_messages([email])
    except smtplib.SMTPRecipientsRefused as error:
        [(reply_code, _text)] = error.recipients.values()
    except smtplib.SMTPDataError as error:
        reply_code = error.smtp_code
    except OSError as error:
        # This includes the other SMTP errors, such as a wrong password, which the host can correct.
        logger.warning("The mail server of EMAIL_URL accepted no message: %s", error)
        return UNREACHABLE
    else:
        return DeliveryResult()
    logger.warning("The mail server of EMAIL_URL refused a message with code %d", reply_code)
    return REJECTED if reply_code >= 500 else UNREACHABLE
