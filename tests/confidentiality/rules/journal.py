"""Rules for journal pages."""

import json

from tests.confidentiality import storage
from tests.confidentiality.entities import Page, PageDetail
from tests.confidentiality.labels import GM_ONLY, GMS, TABLE, build_label
from tests.confidentiality.rules import register_rule, send_undo
from tests.support.scenes import build_image_upload

# Every page links to the first one, which has this title, so that it has backlinks.
INDEX_TITLE = "Index"
# The alias of at most one page, which every page embeds.
EMBEDDED_ALIAS = "Embedded"


def build_page_audience(readers, author):
    return {"table": TABLE, "author": build_label(GMS, author), "gm": GM_ONLY}[readers]


def choose_readers(game, seat):
    return game.random.choice(["table", "gm"] if seat.is_gm else ["table", "author"])


def choose_page(game, **attributes):
    return game.choose_subject(Page, lambda page: page.list_markers("title"), **attributes)


def choose_manager(game, page):
    return game.choose_player(page, lambda seat: seat.is_gm or seat is page.author)


def record_version(game, page):
    uid = storage.get_latest_value(game, "journal.PageVersion", page__uid=page.uid)
    page.markers_by_version[uid] = {name: page.list_markers(name) for name in ("title", "text")}
    page.comment_markers_by_version[uid] = page.comment.list_markers("text")


def build_page_fields(texts, comment):
    """The text embeds a page, whether or not its readers can view that one."""
    text = f"{texts['text']} [[{INDEX_TITLE}]]"
    if comment:
        text += f" %%{comment}%%"
    return {"title": texts.get("title", INDEX_TITLE), "text": f"{text}\n\n![[{EMBEDDED_ALIAS}]]"}


def choose_comment(game, seat):
    return game.create_marker("comment") if seat.is_gm and game.draw_boolean(0.8) else None


def set_comment(page, seat, comment):
    """A player's save keeps the comment."""
    if seat.is_gm:
        page.comment.set_markers("text", [comment] if comment else [])


@register_rule("page.create")
def create_page(game, seat=None, readers=None, is_index=False):
    seat = seat or game.choose_player()
    readers = readers or choose_readers(game, seat)
    texts = game.create_markers("text") if is_index else game.create_markers("title", "text")
    comment = choose_comment(game, seat)
    answer = game.send_command(seat, readers=readers, **build_page_fields(texts, comment))
    page = Page(uid=answer["uid"], author=seat, audience=build_page_audience(readers, seat))
    page.comment = game.model.add_entity(PageDetail(parent=page, audience=GM_ONLY))
    page.metadata = game.model.add_entity(PageDetail(parent=page))
    set_comment(page, seat, comment)
    record_version(game, game.add_subject(page).set_texts(**texts))


@register_rule("page.edit", weight=1.2)
def edit_page(game):
    page, texts = choose_page(game), game.create_markers("title", "text")
    seat = game.choose_player(page)
    comment = choose_comment(game, seat)
    if comment and game.draw_boolean(0.4):
        texts = {name: page.list_markers(name)[0] for name in texts}
    filters = {"page__uid": page.uid} | ({} if seat.is_gm else {"is_comment_edit": False})
    base = storage.get_latest_value(game, "journal.PageVersion", **filters)
    game.send_command(seat, page=page.uid, base=base, **build_page_fields(texts, comment))
    set_comment(page, seat, comment)
    record_version(game, page.set_texts(**texts))
    if game.draw_boolean():
        game.subject = page.comment


@register_rule("page.revert", weight=0.7)
def revert_page(game):
    """Restoring a version gives its text no new reader, unless its author confirms."""
    page = choose_page(game)
    version_uid = game.random.choice(list(page.markers_by_version))
    seat = game.choose_player(page)
    game.send_command(seat, page=page.uid, version=version_uid)
    if seat.is_gm:
        page.comment.set_markers("text", page.comment_markers_by_version[version_uid])
    for field_name, markers in page.markers_by_version[version_uid].items():
        page.set_markers(field_name, markers, is_restored=not game.was_confirmed)
    record_version(game, page)


@register_rule("page.share", weight=1.5)
def share_page(game):
    page = choose_page(game)
    seat = choose_manager(game, page)
    readers = choose_readers(game, seat)
    game.send_command(seat, page=page.uid, readers=readers)
    set_readers(game, page, readers)


def set_readers(game, page, readers):
    page.audience = build_page_audience(readers, page.author)
    page.release_restored_texts()
    record_version(game, page)


@register_rule("page.describe", weight=0.8)
def describe_page(game):
    page, texts = choose_page(game), game.create_markers("folder", "tags", "aliases")
    is_alias_free = game.singletons.get(EMBEDDED_ALIAS, page) is page
    aliases = f"{texts['aliases']}\n{EMBEDDED_ALIAS if is_alias_free else ''}"
    game.send_command(game.choose_player(page), page=page.uid, **texts | {"aliases": aliases})
    game.singletons.setdefault(EMBEDDED_ALIAS, page)
    game.subject = page.metadata.set_texts(**texts)


@register_rule("pages.move", "folder.rename", weight=0.4)
def move_page(game):
    """No two pages have the same folder, so renaming one moves a single page."""
    page = game.choose_subject(Page, lambda page: page.metadata.list_markers("folder"))
    seat, folder = game.choose_player(page), game.create_marker("folder")
    if game.command == "folder.rename":
        previous_folder = page.metadata.list_markers("folder")[0]
        game.send_command(seat, previous_folder=previous_folder, folder=folder)
    else:
        game.send_command(seat, pages=page.uid, folder=folder)
    game.subject = page.metadata.set_texts(folder=folder)


@register_rule("pages.tag", weight=0.3)
def tag_page(game):
    page, tag = choose_page(game), game.create_marker("tags")
    game.send_command(game.choose_player(page), pages=page.uid, tags=tag)
    page.metadata.set_markers("tags", [*page.metadata.list_markers("tags"), tag])
    game.subject = page.metadata


@register_rule("pages.share", weight=0.8)
def share_pages(game):
    page = choose_page(game)
    seat = choose_manager(game, page)
    readers = choose_readers(game, seat)
    game.send_command(seat, pages=page.uid, readers=readers)
    set_readers(game, page, readers)


@register_rule("pages.undo", weight=3)
def undo_page_change(game):
    page, fields = send_undo(game)
    [[change, _uids]] = json.loads(fields["changes"][0])
    if "readers" in change:
        set_readers(game, page, change["readers"])
    elif "folder" in change:
        page.metadata.set_markers("folder", game.model.find_markers(change["folder"]))
    else:
        page.metadata.set_markers("tags", game.model.find_markers(" ".join(change["tags"])))


@register_rule("page.delete", "page.bring_back", weight=0.5)
def toggle_page(game):
    page = choose_page(game, is_removed=game.command == "page.bring_back")
    game.send_command(choose_manager(game, page), page=page.uid)
    page.is_removed = not page.is_removed


@register_rule("page.upload", weight=0.2)
def upload_image(game):
    """Only its uploader can view an image that no page shows."""
    seat = game.choose_player()
    game.send_command(seat, picture=build_image_upload())
    game.create_image_marker(seat)
