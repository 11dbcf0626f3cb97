"""The API's questions. Each is one call of the Python API."""

from difflib import get_close_matches
from itertools import islice
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from fastapi.dependencies.utils import get_flat_params

from saijiki.results import Cause, Chain, Change, EventCounts, Label, Learning, Pair, Question, Status
from saijiki.web.replies import ALSO_CSV, LARGEST_CSV, LARGEST_PAGE, Formed, Listing, Opened, Paged

LONGEST_TEXT = 200

Text = Annotated[str, Query(min_length=1, max_length=LONGEST_TEXT, description="An event, in any spelling.")]
Noun = Annotated[str, Query(min_length=1, max_length=LONGEST_TEXT)]
Probability = Annotated[float | None, Query(ge=0, le=1)]
Search = Annotated[str | None, Query(max_length=LONGEST_TEXT, description="A word or an event, in kanji or kana.")]
AsOf = Annotated[str | None, Query(max_length=10, description="Use no post later than this month, as YYYY-MM.")]
Season = Literal["spring", "summer", "autumn", "winter", "all-year"]
Kind = Literal["chain", "cause"]


async def _refuse_misspellings(request: Request) -> None:
    """Passing over `as-of` would answer another question. What is like no parameter, such as `_`, is passed over."""
    known = [parameter.alias for parameter in get_flat_params(request.scope["route"].dependant)]
    for name in islice(request.query_params.keys() - known, len(known)):
        for meant in get_close_matches(name[:LONGEST_TEXT].lower(), known, 1, 0.75):
            raise HTTPException(400, f"there is no parameter {name[:LONGEST_TEXT]}: did you mean {meant}?")


router = APIRouter(prefix="/api", tags=["queries"], responses=ALSO_CSV, dependencies=[Depends(_refuse_misspellings)])


@router.get("/chains", response_model=Listing[Chain])
def chains(
    almanac: Opened,
    paging: Paged,
    q: Search = None,
    season: Season | None = None,
    as_of: AsOf = None,
    min_probability: Probability = None,
) -> Response:
    """Chains, best first."""
    page = almanac.chains(
        q, season=season, as_of=as_of, limit=paging.limit, offset=paging.offset, min_probability=min_probability
    )
    return paging.reply(page, Chain)


@router.get("/rising", response_model=Listing[Chain])
def rising(almanac: Opened, paging: Paged, as_of: AsOf = None) -> Response:
    """The chains that the last two months hold more of than usual, steepest first."""
    return paging.reply(paging.cut(almanac.rising(as_of=as_of, limit=LARGEST_CSV)), Chain)


@router.get("/neighbours", response_model=Listing[Chain])
def neighbours(
    almanac: Opened,
    paging: Paged,
    text: Text,
    side: Literal["before", "after"] | None = None,
    season: Season | None = None,
    as_of: AsOf = None,
) -> Response:
    """The chains that lead to an event, then those that follow from it."""
    before, after = almanac.neighbours(text, as_of=as_of)
    found = {"before": before, "after": after, None: before + after}[side]
    return paging.reply(paging.cut([chain for chain in found if season in (None, chain.class_)]), Chain)


@router.get("/events", response_model=Listing[EventCounts])
def events(almanac: Opened, paging: Paged, q: Search = None) -> Response:
    """Events, commonest first. Those that begin with `q` come before those that only hold it."""
    return paging.reply(almanac.events(q, limit=paging.limit, offset=paging.offset), EventCounts)


@router.get("/event", response_model=EventCounts)
def event(almanac: Opened, form: Formed, text: Text, as_of: AsOf = None) -> Response:
    """One event's counts."""
    return form.reply(almanac.event(text, as_of=as_of))


@router.get("/pair", response_model=Pair)
def pair(almanac: Opened, form: Formed, first: Text, then: Text, as_of: AsOf = None) -> Response:
    """The counts and examples behind a pair, and the reasons for its class."""
    return form.reply(almanac.pair(first, then, as_of=as_of))


@router.get("/causes", response_model=Listing[Cause])
def causes(
    almanac: Opened,
    paging: Paged,
    noun: Annotated[str | None, Query(max_length=LONGEST_TEXT, description="A noun, in kanji or kana.")] = None,
    side: Annotated[Literal["causes", "effects"] | None, Query(description="Only these, of the noun.")] = None,
    method: Literal["online", "threshold", "svm"] = "online",
    as_of: AsOf = None,
    min_probability: Probability = None,
    min_cues: Annotated[int | None, Query(ge=0, le=1000, description="For the threshold method.")] = None,
    min_magnitude: Annotated[float | None, Query(ge=0, le=10**9, description="For the threshold method.")] = None,
) -> Response:
    """Causal pairs, best first. Those of a noun come with their months and examples."""
    page = almanac.causes(
        noun,
        side=side,
        method=method,
        as_of=as_of,
        limit=paging.limit,
        offset=paging.offset,
        min_probability=min_probability,
        min_cues=min_cues,
        min_magnitude=min_magnitude,
    )
    return paging.reply(page, Cause)


@router.get("/cause", response_model=Cause)
def cause(almanac: Opened, form: Formed, cause: Noun, effect: Noun, as_of: AsOf = None) -> Response:
    """One causal pair, listed or not."""
    return form.reply(almanac.cause(cause, effect, as_of=as_of))


@router.get("/drift", response_model=Listing[Change])
def drift(
    almanac: Opened,
    paging: Paged,
    start: Annotated[str, Query(alias="from", max_length=10, description="YYYY-MM")],
    end: Annotated[str, Query(alias="to", max_length=10, description="YYYY-MM")],
    change: Literal["appeared", "changed", "faded"] | None = None,
) -> Response:
    """How the chains as of one month differ from those as of an earlier one."""
    found = [found for found in almanac.drift(start, end) if change in (None, found.change)]
    return paging.reply(paging.cut(found), Change)


@router.get("/changes", response_model=Listing[Change])
def changes(almanac: Opened, paging: Paged) -> Response:
    """The last 1,000 changes that the stream announced, newest first."""
    announced = almanac.changes(limit=LARGEST_PAGE) or []
    return paging.reply(paging.cut([change for _, change in reversed(announced)]), Change)


@router.get("/questions", response_model=Listing[Question])
def questions(almanac: Opened, paging: Paged, kind: Kind = "chain") -> Response:
    """Unlabelled pairs whose labels would help most. The list changes with each label, so ask again for more."""
    found = almanac.questions(min(paging.offset + paging.limit, LARGEST_PAGE), kind=kind)
    return paging.reply(paging.cut(found), Question)


@router.get("/labels", response_model=Listing[Label])
def labels(almanac: Opened, paging: Paged, kind: Kind | None = None) -> Response:
    """Your labels that stand, newest first within each kind."""
    return paging.reply(paging.cut([label for label in almanac.labels()[::-1] if kind in (None, label.kind)]), Label)


@router.get("/learning", response_model=Learning)
def learning(almanac: Opened, form: Formed, kind: Kind = "chain") -> Response:
    """How the model did on each of your labels before it learned it."""
    return form.reply(almanac.learning(kind))


@router.get("/status", response_model=Status)
def status(almanac: Opened, form: Formed) -> Response:
    """What the store holds."""
    return form.reply(almanac.status())
