"""Builds logs in DiscordChatExporter's JSON format."""

import json
from datetime import datetime, timedelta

START = datetime.fromisoformat("2024-03-02T23:30:00.123+01:00")
ELOI = {"id": "11", "name": "eloi_b", "discriminator": "0000", "nickname": "Éloi", "isBot": False}
WREN = ELOI | {"id": "12", "name": "wren", "nickname": "Wren (she/her)"}


def build_message(message_id, content="Hello", *, hours=0, **fields):
    return {
        "id": str(message_id),
        "type": "Default",
        "timestamp": (START + timedelta(hours=hours)).isoformat(),
        "timestampEdited": None,
        "isPinned": False,
        "content": content,
        "author": ELOI,
        "attachments": [],
        "embeds": [],
        "stickers": [],
        "reactions": [],
        "mentions": [],
    } | fields


def build_log(*messages):
    log = {
        "guild": {"id": "1", "name": "Friday group"},
        "channel": {"id": "2", "type": "GuildTextChat", "name": "the-ford", "topic": None},
        "messages": messages,
        "messageCount": len(messages),
    }
    return json.dumps(log, ensure_ascii=False, indent=2)
