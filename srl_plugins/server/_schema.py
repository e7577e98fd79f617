"""The fields of requests and answers, for the OpenAPI schema. The predictor does the checking."""

from typing import Any

from pydantic import BaseModel, Field

from srl_plugins.predictors import LabelledSentence, LabelledText


class Input(BaseModel):
    """Exactly one of `sentence`, `tokens` and `text` is required."""

    sentence: str | None = Field(None, description="One sentence of raw text.")
    tokens: list[str] | None = Field(None, description="One sentence's words, kept as given.")
    text: str | None = Field(None, description="A document, which is split into sentences.")
    predicates: list[int] | None = Field(None, description="Word positions, from 0.")
    heads: list[int] | None = Field(None, description="A parse of `tokens`, from 1; 0 is a root.")
    deprels: list[str] | None = Field(None, description="The relations of that parse.")
    id: Any = Field(None, description="Any value, which the answer repeats.")


class Problem(BaseModel):
    message: str = Field(description="The cause and the remedy.")


Output = LabelledSentence | LabelledText

PROBLEMS: dict[int | str, dict[str, Any]] = {
    400: {"model": Problem, "description": "The input is bad."},
    403: {"model": Problem, "description": "The `Host` or `Origin` is another site's."},
    408: {"model": Problem, "description": "The body stopped coming."},
    413: {"model": Problem, "description": "The body is too large."},
    503: {
        "model": Problem,
        "description": "The queue is full, or the service is stopping. See `Retry-After`.",
    },
}


def request_body(is_batch: bool) -> dict[str, Any]:
    schema = Input.model_json_schema()
    content = {"schema": {"type": "array", "items": schema} if is_batch else schema}
    return {"requestBody": {"required": True, "content": {"application/json": content}}}
