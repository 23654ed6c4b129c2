"""Answers the layer's requests, for all the documents that are under review."""

import json
import secrets
import threading
from pathlib import Path
from typing import NamedTuple

from pinpress.commands.pin import SETTLED_BY_PIN
from pinpress.commands.web import actions
from pinpress.commands.web.actions import BadRequest, field
from pinpress.commands.web.listing import Listed, is_shown_in_place
from pinpress.commands.web.loose import LooseDocuments
from pinpress.commands.web.posts import Posts
from pinpress.commands.web.shown import Json
from pinpress.commands.web.sitting import Conflict
from pinpress.commands.web.view import View
from pinpress.model.problems import SiteError, each_once, errors
from pinpress.model.questions import AnswerError
from pinpress.report import format_problems, grouped


class Reply(NamedTuple):
    status: int
    content: Json


class _NotUnderReview(Exception):
    pass


class Desk:
    """If it `can_finish`, the page has a button that ends the command. With `everything`, it
    also asks about the open numbers that are no problem as they stand."""

    def __init__(
        self,
        root: Path,
        posts: Posts | None,
        loose: LooseDocuments | None = None,
        *,
        can_finish: bool = False,
        everything: bool = False,
    ) -> None:
        self.root, self.posts, self.loose, self.can_finish = root, posts, loose, can_finish
        self.everything = everything
        self._shelves = [shelf for shelf in (posts, loose) if shelf]
        self.token, self.nonce = secrets.token_urlsafe(24), secrets.token_urlsafe(16)
        self.finished = threading.Event()

    def reply(self, route: str, body: bytes) -> Reply:
        """Any status but 200 comes with an `error` for the author."""
        try:
            request = json.loads(body)
            if not isinstance(request, dict):
                raise BadRequest("it is no JSON object")
            return Reply(200, self._route(route, request))
        except AnswerError as error:
            return Reply(422, {"error": str(error)})
        except (BadRequest, json.JSONDecodeError, UnicodeDecodeError, RecursionError) as error:
            return Reply(400, {"error": f"the request can't be read: {error}"})
        except _NotUnderReview:
            return Reply(404, {"error": "that document is not under review, or can't be read"})
        except Conflict as error:
            return Reply(409, {"error": str(error)})
        except SiteError as error:
            first = error.problems[0]
            return Reply(422, {"error": f"{first.where.row}: {first.message}"})
        except OSError as error:
            return Reply(422, {"error": f"the system refused: {error.strerror or error}"})

    def _route(self, route: str, request: Json) -> Json:
        if route == "overview":
            return self._overview()
        if route == "finish" and self.can_finish:
            return {}
        if route not in ("state", "choices", "act"):
            raise BadRequest("there is no such address")
        view = self._view(field(request, "path", str))
        with view.sitting.lock:
            if route == "choices":
                view.sitting.expect(field(request, "version", str))
                return {"choices": view.choices(actions.choices(view, request))}
            if route == "state":
                return view.state(field(request, "keys", list) if "keys" in request else [])
            actions.act(view, request)
            # The page shows the answer on this reply, and then asks for the state that follows.
            return {"version": view.sitting.version}

    def _view(self, path: str) -> View:
        for shelf in self._shelves:
            if view := shelf.view(path):
                return view
        raise _NotUnderReview

    def listed(self) -> list[Listed]:
        return [listed for shelf in self._shelves for listed in shelf.listed()]

    def first_address(self) -> str:
        """Of the first document that needs the author, if any does."""
        listed = self.listed()
        listed.sort(key=lambda each: (not (each.numbers or each.passages), each.is_done))
        return listed[0].href if listed else "/"

    def versions(self) -> list[str]:
        """An answer changes these, and perhaps no page of the preview."""
        loose = self.loose.views if self.loose else ()
        return [*(view.sitting.version for view in loose), repr(self.listed())]

    def has_problems(self) -> bool:
        """Other than the need of a pin, as after a review in the terminal."""
        paths = {each.path for each in self.listed() if each.numbers or each.passages}
        found = errors(problem for shelf in self._shelves for problem in shelf.problems)
        return any(each.others or each.running for each in self.listed()) or any(
            problem.file in paths and problem.code not in SETTLED_BY_PIN for problem in found
        )

    def _overview(self) -> Json:
        listed = self.listed()
        paths = {each.path for each in listed}
        found = each_once(problem for shelf in self._shelves for problem in shelf.problems)
        others = [p for p in found if not (is_shown_in_place(p) and p.file in paths)]
        stopping = errors(others)
        warnings = [problem for problem in others if problem.warning]
        return {
            "documents": [
                {"path": d.path, "title": d.title, "href": d.href, "left": d.in_words()}
                for d in listed
            ],
            "problems": len(stopping),
            "warnings": len(warnings),
            "report": format_problems(self.root, [*stopping, *grouped(warnings)]),
            "frame": self.frame,
        }

    @property
    def frame(self) -> str:
        return self.posts.frame if self.posts else ""

    def picture(self, name: str) -> bytes | None:
        views = (view for shelf in self._shelves for view in shelf.views)
        return next((view.pictures[name] for view in views if name in view.pictures), None)
