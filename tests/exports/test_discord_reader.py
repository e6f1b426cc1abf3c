from io import BytesIO

import pytest

from exports.importing.readers import discord
from exports.importing.values import Author, UnreadableFileError
from tests.support.discord_logs import START, WREN, build_log, build_message

BOT = {"id": "13", "name": "Dice", "nickname": "Dice", "isBot": True}
EMBED = {"title": "Roll", "description": "", "fields": [{"name": "Result", "value": "**6**"}]}


def read_messages(*messages, encoding="utf-8"):
    return discord.read_discord_log(BytesIO(build_log(*messages).encode(encoding)))


def read_post(*args, **fields):
    [session] = read_messages(build_message(1, *args, **fields))
    return session.posts[0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_reader_keeps_authors_times_and_replies_and_skips_notifications(encoding):
    edited_at = "2024-03-03T08:00:00+00:00"
    [session] = read_messages(
        build_message(1, "Ça va ? 🎲", timestampEdited=edited_at),
        build_message(2, "Pinned a message.", type="ChannelPinnedMessage"),
        build_message(3, type="Reply", author=WREN, reference={"messageId": "1"}),
        encoding=encoding,
    )

    first, reply = session.posts
    assert session.title == "the-ford, 2024-03-02"
    assert (first.text, first.author) == ("Ça va ? 🎲", Author("discord:11", "Éloi"))
    assert (first.created_at, first.edited_at.isoformat()) == (START, edited_at)
    assert (reply.author.name, reply.reply_to_key) == ("Wren (she/her)", first.key)


@pytest.mark.parametrize("step", [1, -1], ids=["oldest first", "newest first"])
def test_reader_splits_at_long_gaps_and_merges_talk_between_sessions(step):
    hours = [0, 1, 2, 3, 4, 20, 40, 41, 42, 43, 44, 200]
    messages = [build_message(hour, hours=hour) for hour in hours]

    sessions = read_messages(*messages[::step])

    assert [[int(post.key) for post in session.posts] for session in sessions] == [
        [0, 1, 2, 3, 4, 20],
        [40, 41, 42, 43, 44],
        [200],
    ]


@pytest.mark.parametrize(
    ("content", "expected_text"),
    [
        ("@Wren (she/her), <@!12>go", "@[Wren (she/her)], @[Wren (she/her)]go"),
        ("`<@12>` <:d6:55> <t:0:R>", "`<@12>` :d6: 1970-01-01 00:00 UTC"),
        ("> Said\nAnswer\n-# aside", "> Said\n\nAnswer\naside"),
        ("Read:\n>>> a\n\nb", "Read:\n> a\n>\n> b"),
        ("```Dear Wren,\ncome```", "```\nDear Wren,\ncome\n```"),
    ],
)
def test_reader_converts_discord_markup(content, expected_text):
    assert read_post(content, mentions=[WREN]).text == expected_text


def test_reader_embeds_local_image_and_links_remote_attachment():
    attachments = [
        {"url": "log.json_Files\\old map-1F.PNG", "fileName": "old_map.png"},
        {"url": "https://cdn.example.org/a.png?ex=1&is=2", "fileName": "a.png"},
    ]

    assert read_post("", attachments=attachments).text.split("\n\n") == [
        "![old map.png](log.json_Files/old%20map-1F.PNG)",
        "[a.png](https://cdn.example.org/a.png?ex=1&is=2)",
    ]


def test_reader_quotes_bot_embed_and_forwarded_message_but_not_link_preview():
    assert read_post("", type="20", author=BOT, embeds=[EMBED]).text == "> Roll\n> Result: **6**"
    assert read_post("", forwardedMessage={"content": "News"}).text == "> News"
    assert read_post("Look", embeds=[EMBED]).text == "Look"


def test_reader_separates_names_of_one_webhook():
    assert read_post(author=BOT).author.key != read_post(author=BOT | {"name": "Tam"}).author.key


@pytest.mark.parametrize(
    ("text", "expected_reason"),
    [
        ('{"name": "package"}', "not a JSON log"),
        (build_log(build_message(1))[:-40], "cut off"),
        (build_log(), "no messages"),
        (build_log(build_message(1, timestamp="2024-03-02T20:00")), "Message 1 .*“timestamp”"),
        (build_log(*map(build_message, range(3))), "may hold 2 messages"),
    ],
    ids=["other JSON", "truncated", "empty", "no time zone", "too long"],
)
def test_reader_names_reason_for_unreadable_log(text, expected_reason, monkeypatch):
    monkeypatch.setattr(discord, "MAX_MESSAGE_COUNT", 2)

    with pytest.raises(UnreadableFileError, match=expected_reason):
        discord.read_discord_log(BytesIO(text.encode()))
