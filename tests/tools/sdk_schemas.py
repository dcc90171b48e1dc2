"""Writes schemas into the current folder, as FastAPI and google-genai make them."""
import datetime
import json
import pathlib
from typing import Annotated, Literal, Optional, Union

import fastapi
import yaml
from google.genai.types import Schema
from pydantic import BaseModel, Field, RootModel


class ShortCat(BaseModel):
    kind: Literal["cat"]
    coat: Literal["short"]


class LongCat(BaseModel):
    kind: Literal["cat"]
    coat: Literal["long"]
    combed: bool


class Dog(BaseModel):
    kind: Literal["dog"] = "dog"
    fleas: int = Field(0, json_schema_extra={"format": "int32"})


class Cat(RootModel):
    root: Annotated[Union[ShortCat, LongCat], Field(discriminator="coat")]


class Visit(BaseModel):
    pet: Annotated[Union[Cat, Dog], Field(discriminator="kind")]
    country: Literal["NO", "SE"] = "SE"
    at: Optional[datetime.datetime] = None
    took: Optional[datetime.timedelta] = None


app = fastapi.FastAPI()


@app.post("/visits")
def book(visit: Visit):
    pass


visit = Visit(pet=Dog(), at=datetime.datetime(2026, 3, 1, 8),
              took=datetime.timedelta(seconds=2.5))
gemini = Schema(
    type="OBJECT", required=["tags"], property_ordering=["tags", "size", "id"],
    defs={"Tag": Schema(type="STRING", min_length=1)},
    properties={
        "tags": Schema(type="ARRAY", max_items=1, items=Schema(ref="#/defs/Tag")),
        "size": Schema(type="STRING", format="enum", enum=["S"], nullable=True),
        "id": Schema(any_of=[Schema(type="INTEGER"), Schema(type="STRING")], nullable=True)})

for name, text in {
        "api.json": json.dumps(app.openapi()),
        "api.yaml": yaml.safe_dump(app.openapi()),
        "visit.json": visit.model_dump_json(),
        "gemini-fields.json": gemini.model_dump_json(),
        "gemini-aliases.json": gemini.model_dump_json(by_alias=True, exclude_none=True)}.items():
    pathlib.Path(name).write_text(text)
