"""Fetches surfaces and frames, and compares the markers in them with the model."""

import contextlib
import io
import zipfile
from pathlib import PurePath
from typing import NamedTuple

from tests.confidentiality import surfaces
from tests.confidentiality.api_access import build_api_request, is_api_url
from tests.confidentiality.discord_and_email import EmailCollector, iter_ping_problems, pop_payloads
from tests.confidentiality.entities import (
    PUBLICATION_KINDS,
    Character,
    Handout,
    Page,
    Post,
    Resolution,
    Scene,
    SheetPart,
)
from tests.confidentiality.game import NotApplicableError
from tests.confidentiality.labels import DISCORD, OVERLAY, PUBLIC, Reader
from tests.confidentiality.markers import Request
from tests.confidentiality.pushes import PushCollector
from tests.invariants.simulated_pages import SimulatedPage
from tests.support.overlay import SimulatedOverlay
from tests.support.pdf import extract_pdf_text, read_pdf, remove_breaks

SWEEP_HOME_COUNT = 15
# These have no `as` parameter, so a GM who views as a seat gets their own.
SITE_URLS = (
    "inbox",
    "inbox_unread",
    "home",
    "waiting",
    "account",
    "delete_account",
    "create_token",
)


class Viewer(NamedTuple):
    reader: Reader
    impersonated: Reader | None = None

    def __str__(self):
        name = f"{self.reader.name} ({self.reader.role or 'no seat'})"
        return f"{name} as {Viewer(self.impersonated)}" if self.impersonated else name

    def list_readers(self):
        return [reader for reader in self if reader]

    def build_params(self):
        return {"as": self.impersonated.uid} if self.impersonated else {}


class Checker:
    def __init__(self, game, report):
        self.game, self.model, self.report = game, game.model, report
        self.table_pages = {}
        self.other_page = None
        self.overlay = None
        self.push_collector = PushCollector(game)
        self.email_collector = EmailCollector(game)

    def list_viewers(self):
        """Return every seat, even a removed one, and a GM who views as the first other seat."""
        others = [seat for seat in self.model.list_seats() if not seat.is_gm]
        impersonators = [Viewer(self.game.gm, seat) for seat in others[:1]]
        return [*map(Viewer, self.model.seats), *impersonators]

    def list_non_gm_viewers(self):
        return [each for each in self.list_viewers() if each.impersonated or not each.reader.is_gm]

    def choose_viewer(self, gm_probability=0.1):
        viewers = self.list_non_gm_viewers()
        if not viewers or self.game.draw_boolean(gm_probability):
            return Viewer(self.game.gm)
        return self.game.random.choice(viewers)

    def check_responses(self):
        for seat, markers in self.game.response_markers:
            self._check_markers(Viewer(seat), markers, "response", self.game.command)

    def check_webhooks(self):
        for message, payload in pop_payloads(self.game, "discord"):
            self.report.count_response("ping" if payload.user_ids else "webhook")
            text = f"{payload.thread_name}\n{payload.content}"
            self._check_markers(Viewer(DISCORD), self.model.find_markers(text), "webhook", text)
            for problem in iter_ping_problems(self.model, message, payload):
                self.report.add_failure(("Leak", "ping", message.kind), f"Leak: {text}: {problem}")

    def check_emails(self):
        """Check the digests that the previous scan queued, as if they had been delayed."""
        for reader, text in self.email_collector.pop_emails():
            self._check_notification(reader, text, "email")
        self.email_collector.confirm_addresses()

    def check_pushes(self):
        """Check the pushes that the previous call queued, then the inbox of one recipient."""
        readers = []
        for reader, data in self.push_collector.pop_pushes():
            readers.append(reader)
            self._check_notification(reader, str(data), "push")
        self.push_collector.derive_notifications()
        for reader in readers[-1:]:
            self.check_request(Viewer(reader), Request("inbox"))

    def check_event_streams(self):
        for reader in self.model.seats:
            for event in self.game.api_access.read_stream(reader):
                self.report.count_response("api_stream_events")
                text = event.model_dump_json()
                self._check_markers(Viewer(reader), self.model.find_markers(text), "stream", text)

    def check_api_resource(self, entity):
        """Check the resource that contains `entity`, for an excluded viewer if there is one."""
        if request := build_api_request(entity):
            viewers = self._list_excluded_viewers(entity) or [self.choose_viewer()]
            viewer = self.game.random.choice(viewers)
            self.check_request(Viewer(viewer.impersonated or viewer.reader), request)

    def check_frames(self):
        viewers = self.list_viewers()
        self.table_pages = {
            each: page for each, page in self.table_pages.items() if each in viewers
        }
        for viewer in viewers:
            page = self.table_pages.pop(viewer, None)
            if page := self._refresh_page(viewer, page, "table", {}):
                self.table_pages[viewer] = page
        if self.other_page and self.other_page[0] in viewers:
            viewer, page, name, params = self.other_page
            self.other_page = viewer, self._refresh_page(viewer, page, name, params), name, params

    def check_overlay(self):
        """Check the frames of an open overlay, which must close when its link stops working."""
        if not self.overlay and not self.model.has_access(OVERLAY):
            return
        self.overlay = self.overlay or SimulatedOverlay(
            self.game.campaign.uid, self.model.overlay_token
        )
        frames = self.overlay.pop_frames()
        for _frame in frames:
            self.report.count_response("frame/overlay")
        viewer, markers = Viewer(OVERLAY), self.model.find_markers(str(frames))
        self._check_markers(viewer, markers, "frame/overlay", "the open overlay")
        for resolution in self.model.list_entities(Resolution):
            if f'id="r-{resolution.uid}"' not in str(frames):
                continue
            for marker in resolution.list_markers("focus"):
                self.report.required_count += 1
                if marker not in markers:
                    self.report.add_violation("Missing", marker, viewer, "frame/overlay", "")
        is_closed = None in frames
        if is_closed == self.model.has_access(OVERLAY):
            message = f"The overlay's socket has is_closed={is_closed}, unlike its link"
            self.report.add_failure(("Error", "overlay", ""), message)
        if is_closed:
            self.overlay = None

    def replace_other_page(self):
        name = self.game.random.choice(list(surfaces.PAGES))
        viewer = self.choose_viewer()
        params = surfaces.build_page_params(self.game, name, viewer.impersonated or viewer.reader)
        self.other_page = viewer, None, name, params

    def check_home(self, entity):
        """Check what `entity` shows one viewer, and what it must show."""
        if self.game.draw_boolean(0.15) and self._check_public_home(entity):
            return
        if request := entity.get_home():
            viewer = self.choose_viewer(0.2)
            self._check_required_markers(entity, viewer, request)

    def check_excluded_viewer(self, entity):
        """Request `entity` for one viewer who cannot read it, if there is one."""
        viewers = self._list_excluded_viewers(entity)
        if viewers and (requests := entity.list_guarded_requests()):
            self.check_request(self.game.random.choice(viewers), self.game.random.choice(requests))

    def check_seeded_secrets(self):
        """Send every request that names a hidden object, for a viewer excluded from it."""
        for entity_class in (Scene, Resolution, Character, Page):
            for entity in self.model.list_entities(entity_class):
                for viewer in self._list_excluded_viewers(entity)[:1]:
                    for request in entity.list_guarded_requests():
                        self.check_request(viewer, request)

    def check_random_surface(self):
        weights = [surfaces.SURFACE_WEIGHTS.get(name, 1) for name in surfaces.SURFACES]
        [surface] = self.game.random.choices(surfaces.SURFACES, weights)
        self._check_surface(surface, self.choose_viewer())

    def run_sweep(self):
        for viewer in self.list_non_gm_viewers():
            self.check_request(viewer, Request("download_archive"))
        for surface in surfaces.SURFACES:
            self._check_surface(surface, self.choose_viewer(gm_probability=0))
        for entity in self.model.published_entities:
            self.check_request(Viewer(PUBLIC), self._build_public_request(entity))
        for entity in self.game.random.sample(self.model.list_all_entities(), SWEEP_HOME_COUNT):
            self.check_home(entity)

    def check_request(self, viewer, request):
        """Fetch `request` and check that its markers are allowed. Return them, and the URL."""
        url = self.game.build_url(request, **viewer.build_params())
        seat_client = viewer.reader.seat_client
        client = seat_client.client if seat_client else self.game.campaign.anonymous_client
        if is_api_url(request.name):
            response = self.game.api_access.fetch_url(viewer.reader, url)
        elif request.data:
            response = client.post(url, request.data)
        else:
            response = client.get(url, follow=True, headers=request.headers)
        surface = f"dialog/{request.args[0]}" if request.name == "dialog" else request.name
        self.report.count_response(surface, response.status_code)
        markers = self._extract_markers(response, request)
        if request.name == "dialog" and response.status_code == 200 and not response.redirect_chain:
            self._check_dialog_resolution(viewer, request.query.get("resolution"), surface, url)
        # A page may repeat the name that was asked for.
        disclosed_markers = [each for each in markers if each.is_image or each.text not in url]
        if request.name == "public" and not self._is_published(request):
            for marker in disclosed_markers:
                self.report.add_violation("Leak", marker, viewer, "unpublished page", url)
        if viewer.reader is OVERLAY and request.args[0] != self.model.overlay_token:
            for marker in disclosed_markers:
                self.report.add_violation("Leak", marker, viewer, "revoked overlay", url)
        with self._preview_scene(viewer, request):
            self._check_markers(viewer, disclosed_markers, surface, url)
        return markers, url

    def _check_notification(self, reader, text, surface):
        """A lock screen can show `text`, so not even its recipient may get a whisper's text."""
        markers = self.model.find_markers(text)
        self.report.count_response(surface)
        self._check_markers(Viewer(reader), markers, surface, text)
        for whisper in self.model.list_entities(Post, is_whisper=True):
            for marker in whisper.list_markers("text"):
                if marker in markers:
                    self.report.add_violation("Leak", marker, Viewer(reader), surface, text)

    def _list_excluded_viewers(self, entity):
        return [
            viewer
            for viewer in self.list_non_gm_viewers()
            if not all(reader.is_in_label(entity.get_label()) for reader in viewer.list_readers())
        ]

    def _check_surface(self, surface, viewer):
        if surface == "public":
            viewer = Viewer(PUBLIC)
        elif surface in ("overlay", "overlay_live"):
            viewer = Viewer(OVERLAY)
        elif surface in SITE_URLS or is_api_url(surface):
            viewer = Viewer(viewer.reader)
        with contextlib.suppress(NotApplicableError):
            reader = viewer.impersonated or viewer.reader
            self.check_request(viewer, surfaces.build_surface_request(self.game, surface, reader))

    def _check_dialog_resolution(self, viewer, resolution_uid, surface, url):
        """A dialog that opens discloses its resolution's existence, even if it has no marker."""
        for resolution in self.model.list_entities(Resolution, uid=resolution_uid):
            if viewer in self._list_excluded_viewers(resolution):
                message = f"Leak: resolution {resolution_uid} exists, for {viewer}, at {url}"
                self.report.add_failure(("Leak", "resolution", surface), message)

    def _check_markers(self, viewer, markers, surface, location):
        for marker in markers:
            if not all(self.model.is_allowed(marker, reader) for reader in viewer.list_readers()):
                self.report.add_violation("Leak", marker, viewer, surface, location)

    def _check_required_markers(self, entity, viewer, request):
        markers, url = self.check_request(viewer, request)
        required_lists = [
            self.model.list_required_markers(entity, reader) for reader in viewer.list_readers()
        ]
        for marker in required_lists[0] if all(required_lists) else ():
            if marker.is_image:
                # The public has no image URL. A seat must be served the file.
                if viewer.reader is PUBLIC:
                    continue
                markers += self.check_request(viewer, Request("image", (marker.text,)))[0]
            self.report.required_count += 1
            if marker not in markers:
                self.report.add_violation("Missing", marker, viewer, request.name, url)

    def _check_public_home(self, entity):
        """Check the public page that must show `entity`. Return whether there is one."""
        publication = entity
        if isinstance(entity, Post):
            publication = entity.session
        elif isinstance(entity, SheetPart):
            publication = entity.parent
        if publication not in self.model.published_entities:
            return False
        self._check_required_markers(
            entity, Viewer(PUBLIC), self._build_public_request(publication)
        )
        return True

    def _build_public_request(self, entity):
        kind = PUBLICATION_KINDS[type(entity)]
        return Request("public", (self.game.public_tokens[-1], kind, entity.uid))

    def _is_published(self, request):
        token, *item = request.args
        uids = [entity.uid for entity in self.model.published_entities]
        return token == self.game.public_tokens[-1] and (not item or item[1] in uids)

    def _extract_markers(self, response, request):
        if response.get("Content-Type") == "image/webp":
            return [self.model.markers_by_text[request.args[0]]]
        body = b"".join(response) if response.streaming else response.content
        image_uids = []
        if response.get("Content-Type") == "application/pdf":
            body = remove_breaks(extract_pdf_text(read_pdf(body))).encode()
        if response.get("Content-Type") == "application/zip":
            with zipfile.ZipFile(io.BytesIO(body)) as archive:
                names = archive.namelist()
                body = b"\n".join(name.encode() + archive.read(name) for name in names)
            image_uids = [PurePath(name).stem for name in names if name.endswith(".webp")]
        text = body.decode(errors="replace") + response.get("Content-Disposition", "")
        return self.model.find_markers(text) + [
            self.model.markers_by_text[uid] for uid in image_uids
        ]

    def _refresh_page(self, viewer, page, name, params):
        """Open or refresh a live page, and check its frames. Return it, unless it has closed."""
        if page:
            page.refresh_page()
            frames, page.frames[:] = page.frames[:], []
        elif self.model.has_access(viewer.reader):
            page = SimulatedPage(viewer.reader.seat_client, name, params | viewer.build_params())
            frames = [page.initial_html]
        else:
            return None
        for _frame in frames:
            self.report.count_response("frame")
        with self._preview_scene(viewer, Request("live", (name,), params)):
            markers = self.model.find_markers(str(frames))
            self._check_markers(viewer, markers, f"frame/{name}", f"live page {name} {params}")
        return None if None in frames else page

    @contextlib.contextmanager
    def _preview_scene(self, viewer, request):
        """On its page, handouts and images, "View as" shows a scene as it will be once open."""
        scenes = self._list_previewed_scenes(request) if viewer.impersonated else []
        prepared_scenes = [scene for scene in scenes if scene.is_prepared]
        for scene in prepared_scenes:
            scene.is_prepared = False
        yield
        for scene in prepared_scenes:
            scene.is_prepared = True

    def _list_previewed_scenes(self, request):
        match request:
            case Request("scene", (uid,)) | Request("live", ("scene",), {"scene": uid}):
                return self.model.list_entities(Scene, uid=uid)
            case Request("dialog", ("handout",), {"handout": uid}):
                return [handout.parent for handout in self.model.list_entities(Handout, uid=uid)]
            case Request("image"):
                return self.model.list_entities(Scene)
        return []
