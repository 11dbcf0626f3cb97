"""The shapes of replies: a page of a list, a record, either of them as CSV, and a problem."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Generic, Literal, TypeVar

import orjson
from fastapi import Depends, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from redis import RedisError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from saijiki.almanac import Almanac
from saijiki.export import csv_lines, field_names
from saijiki.models.errors import SaijikiError
from saijiki.results import Page, as_json

T = TypeVar("T")
DEFAULT_PAGE, LARGEST_PAGE, LARGEST_CSV = 50, 1000, 50_000
# Describes the second form of a reply, to OpenAPI.
ALSO_CSV: dict[int | str, dict[str, Any]] = {200: {"content": {"text/csv": {}}}}


@dataclass
class Problem:
    error: str


@dataclass
class Listing(Generic[T]):
    """A page of a list. `next` is the address of the following page, and `note` says what the store lacks."""

    items: list[T]
    total: int
    note: str | None
    next: str | None


class Paging:
    """The part of a list that a request asks for, and the reply that holds it."""

    def __init__(self, request: Request, limit: int | None, offset: int, format_: str) -> None:
        self._request, self._csv = request, format_ == "csv"
        self.limit = limit if limit is not None else LARGEST_CSV if self._csv else DEFAULT_PAGE
        self.offset = offset

    def cut(self, items: Sequence[T]) -> Page[T]:
        return Page(list(items[self.offset : self.offset + self.limit]), len(items))

    def reply(self, page: Page[T], kind: type[T]) -> Response:
        rows, url = [as_json(item) for item in page.items], self._request.url
        if self._csv:
            return _csv(url.path.rpartition("/")[2], rows, field_names(kind), page.total)
        end = self.offset + self.limit
        following = f"{url.path}?{url.include_query_params(offset=end).query}" if rows and end < page.total else None
        return json_reply(vars(Listing(rows, page.total, page.note, following)))


async def _paging(
    request: Request,
    limit: Annotated[
        int | None, Query(ge=0, le=LARGEST_PAGE, description=f"{DEFAULT_PAGE} by default; a CSV has the whole list.")
    ] = None,
    offset: Annotated[int, Query(ge=0, le=10**9)] = 0,
    format_: Annotated[Literal["json", "csv"], Query(alias="format")] = "json",
) -> Paging:
    return Paging(request, limit, offset, format_)


class Form:
    """Whether a record is wanted as JSON or as CSV, and for CSV, which of the tables in it."""

    def __init__(self, name: str, format_: str, table: str | None) -> None:
        self._name, self._csv, self._table = name, format_ == "csv", table

    def reply(self, result: Any) -> Response:
        record = as_json(result)
        if not self._csv:
            return json_reply(record)
        if self._table is None:
            return _csv(self._name, [record], (), 1)
        tables = {name: value for name, value in record.items() if isinstance(value, dict | list)}
        if self._table not in tables:
            raise SaijikiError(f"table is one of {', '.join(tables)}")
        rows = _rows(tables[self._table])
        return _csv(f"{self._name}-{self._table}", rows, ("name", "value"), len(rows))


async def _form(
    request: Request,
    format_: Annotated[Literal["json", "csv"], Query(alias="format")] = "json",
    table: Annotated[str | None, Query(description="For CSV: a field that holds a table, such as `months`.")] = None,
) -> Form:
    return Form(request.scope["path"].rpartition("/")[2], format_, table)


async def _almanac(request: Request) -> Almanac:
    return request.app.state.almanac


Paged = Annotated[Paging, Depends(_paging)]
Formed = Annotated[Form, Depends(_form)]
Opened = Annotated[Almanac, Depends(_almanac)]


def json_reply(content: Any, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(orjson.dumps(content, option=orjson.OPT_SERIALIZE_NUMPY), status, headers, "application/json")


def problem(status: int, message: str, headers: Mapping[str, str] | None = None) -> Response:
    return json_reply(Problem(message.encode(errors="replace").decode()), status, headers)


def _rows(table: dict[str, Any] | list[Any]) -> list[dict[str, Any]]:
    if isinstance(table, list):
        return [row if isinstance(row, dict) else {"name": n, "value": row} for n, row in enumerate(table, 1)]
    return [{"name": name} | (row if isinstance(row, dict) else {"value": row}) for name, row in table.items()]


def _csv(name: str, rows: Iterable[Mapping[str, Any]], columns: Sequence[str], total: int) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="saijiki-{name}.csv"', "X-Total-Count": str(total)}
    return Response(b"".join(csv_lines(rows, columns)), headers=headers, media_type="text/csv")


async def _on_our_error(request: Request, error: SaijikiError) -> Response:
    return problem(503 if isinstance(error.__cause__, RedisError) else 400, str(error))


async def _on_bad_parameter(request: Request, error: RequestValidationError) -> Response:
    return problem(400, "; ".join(f"{fault['loc'][-1]}: {fault['msg']}" for fault in error.errors()))


async def _on_http_error(request: Request, error: HTTPException) -> Response:
    unrouted = error.status_code == 405 or error.detail == "Not Found"
    advice = ": the dashboard is at /, and /openapi.json describes the API" if unrouted else ""
    return problem(error.status_code, error.detail + advice, error.headers)


async def _on_disconnect(request: Request, error: ClientDisconnect) -> Response:
    return problem(400, "the body was cut short")


HANDLERS: dict[Any, Any] = {
    SaijikiError: _on_our_error,
    RequestValidationError: _on_bad_parameter,
    HTTPException: _on_http_error,
    ClientDisconnect: _on_disconnect,
}
