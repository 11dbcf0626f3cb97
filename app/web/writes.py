"""The API's writes: posts and labels."""

import io
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Request, Response

from saijiki.models.errors import SaijikiError
from saijiki.results import Label
from saijiki.streams.post import MAX_RECORD, Record, Rejected, parse_json, parse_post
from saijiki.web.queries import Kind, Text
from saijiki.web.replies import Opened, json_reply

LARGEST_BODY, MOST_POSTS, MOST_LABELS, REJECTIONS_SHOWN = MAX_RECORD, 100_000, 1000, 100
JSON, JSON_LINES = "application/json", ("application/x-ndjson", "application/jsonl")

_counting = threading.Lock()  # Requests take turns, so that memory holds one request's analysis at a time.


@dataclass
class Counted:
    """What became of a request's posts. `rejections` has the first 100."""

    posts: int
    sentences: int
    duplicates: int
    rejected: int
    skipped: dict[str, int]
    rejections: list[Rejected]


@dataclass
class Labelled:
    labels: int


@dataclass
class Body:
    data: bytes
    lines: bool

    def records(self, most: int) -> list[tuple[str, Any]]:
        """Each record with its place. A line is left as bytes, so that a bad one fails alone."""
        if self.lines:
            numbered = ((f"line {n}", line) for n, line in enumerate(io.BytesIO(self.data), 1) if not line.isspace())
        else:
            try:
                parsed = parse_json(self.data)
            except SaijikiError as error:
                raise SaijikiError(f"{error}; for one record a line, send `Content-Type: {JSON_LINES[0]}`") from None
            numbered = ((f"item {n}", item) for n, item in enumerate(parsed if type(parsed) is list else [parsed], 1))
        found = [record for _, record in zip(range(most + 1), numbered, strict=False)]
        if len(found) > most:
            raise HTTPException(413, f"a request holds at most {most:,} records: send the rest in another")
        return found


async def _writable(request: Request) -> None:
    if request.app.state.read_only:
        raise HTTPException(403, "this server is read-only: start it without --read-only to write")


async def _body(request: Request) -> Body:
    # An HTML form cannot send these types, and another site's script must first ask leave, which it is not given.
    kind = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    if kind not in (JSON, *JSON_LINES):
        raise HTTPException(415, f"send `Content-Type: {JSON}`, or {JSON_LINES[0]} for JSON Lines")
    if request.headers.get("content-encoding", "identity").lower() != "identity":
        raise HTTPException(415, "send the body uncompressed, with no `Content-Encoding`")
    too_large = HTTPException(413, f"a body holds at most {LARGEST_BODY >> 20} MB: send the rest in another request")
    if int(request.headers.get("content-length", 0)) > LARGEST_BODY:
        raise too_large
    data = bytearray()
    async for chunk in request.stream():
        data += chunk
        if len(data) > LARGEST_BODY:
            raise too_large
    return Body(bytes(data), kind != JSON)


def _takes(required: list[str], optional: list[str]) -> dict[str, Any]:
    """OpenAPI's description of a body of records."""
    one = {
        "type": "object",
        "required": required,
        "properties": {name: {"type": "string"} for name in required + optional},
    }
    either = {"schema": {"oneOf": [one, {"type": "array", "items": one}]}}
    return {"requestBody": {"required": True, "content": {JSON: either, JSON_LINES[0]: {"schema": one}}}}


Sent = Annotated[Body, Depends(_body)]
router = APIRouter(prefix="/api", tags=["writes"], dependencies=[Depends(_writable)])


@router.post(
    "/posts",
    response_model=Counted,
    responses={422: {"model": Counted, "description": "Every record was rejected."}},
    openapi_extra=_takes(["timestamp", "text"], ["id", "source", "url", "title"]),
)
def add_posts(almanac: Opened, body: Sent) -> Response:
    """Count posts. Bad ones are reported and the good ones kept; a post sent twice counts once."""
    rejections: list[Rejected] = []
    with _counting:
        records = body.records(MOST_POSTS)
        summary = almanac.add(_posts(records), on_reject=rejections.append)
    counted = Counted(**vars(summary), rejections=rejections[:REJECTIONS_SHOWN])
    return json_reply(counted, 422 if records and summary.rejected == len(records) else 200)


@router.post("/labels", openapi_extra=_takes(["first", "then", "class"], ["kind"]))
def add_labels(almanac: Opened, body: Sent) -> Labelled:
    """Record all the labels, or none if one is bad. When it answers, the lists show them."""
    return Labelled(almanac.add_labels([_label(*record) for record in body.records(MOST_LABELS)]))


@router.delete("/labels", status_code=204)
def undo_label(almanac: Opened, first: Text, then: Text, kind: Kind = "chain") -> None:
    """Take back a pair's latest label, so that the one before it stands again."""
    if not almanac.unlabel(first, then, kind=kind):
        raise HTTPException(404, "you have not labelled this pair")


def _posts(records: list[tuple[str, Any]]) -> Iterator[Record]:
    for where, record in records:
        try:
            yield parse_post(record)
        except SaijikiError as error:
            yield Rejected(f"HTTP, {where}", str(error))


def _label(where: str, record: Any) -> Label:
    fields = parse_json(record) if isinstance(record, bytes) else record
    named = {"kind": "chain"} | fields if isinstance(fields, dict) else {}
    texts: list[Any] = [named.get(name) for name in ("first", "then", "class", "kind")]
    if not all(isinstance(text, str) for text in texts):
        raise SaijikiError(f'{where}: a label is an object with the texts "first", "then" and "class"')
    return Label(*texts)
