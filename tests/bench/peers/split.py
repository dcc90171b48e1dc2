"""The same three-way split with a Python library. The typed models know only orders.

usage: split.py pydantic|msgspec|jsonschema-rs SCHEMA INPUT REJECTED DEAD > ACCEPTED
"""
import datetime
import json
import sys
from typing import Annotated, Literal

Priority = Literal["low", "normal", "high"]
Currency = Literal["EUR", "USD", "RUB", "CNY", "IDR"]


def order_model(base, limit, **strictness):
    amount = Annotated[float, limit(ge=0)]

    class Customer(base, **strictness):
        name: Annotated[str, limit(min_length=1, max_length=80)]
        vip: bool

    class Item(base, **strictness):
        sku: Annotated[str, limit(pattern=r"^[A-Z][0-9]{3}$")]
        qty: Annotated[int, limit(ge=1, le=100)]
        price_cents: Annotated[int, limit(ge=0)]

    class Order(base, **strictness):
        ticket_id: Annotated[str, limit(pattern=r"^T-[0-9]{7}$")]
        priority: Priority
        due_date: datetime.date | None
        customer: Customer
        items: Annotated[list[Item], limit(min_length=1, max_length=20)]
        subtotal: amount
        discount: amount
        total: amount
        currency: Currency
        reason: Annotated[str, limit(max_length=500)]

    return Order


def with_pydantic(_):
    import pydantic
    model = order_model(pydantic.BaseModel, pydantic.Field, strict=True, extra="forbid")
    return model.model_validate_json, lambda error: error.errors()[0]["type"] != "json_invalid"


def with_msgspec(_):
    import msgspec
    model = order_model(msgspec.Struct, msgspec.Meta, forbid_unknown_fields=True)
    return (msgspec.json.Decoder(model).decode,
            lambda error: isinstance(error, msgspec.ValidationError))


def with_jsonschema_rs(schema_path):
    """It takes Python values, which msgspec makes several times as fast as `json` does."""
    import jsonschema_rs
    import msgspec
    with open(schema_path) as schema:
        validate = jsonschema_rs.validator_for(json.load(schema), validate_formats=True).validate
    decode = msgspec.json.Decoder().decode
    return (lambda line: validate(decode(line)),
            lambda error: isinstance(error, jsonschema_rs.ValidationError))


def main(library, schema_path, input_path, rejected_path, dead_path):
    validate, is_rejection = {"pydantic": with_pydantic, "msgspec": with_msgspec,
                              "jsonschema-rs": with_jsonschema_rs}[library](schema_path)
    with (open(input_path, "rb", 1 << 20) as lines, open(1, "wb", 1 << 20) as accepted,
          open(rejected_path, "w") as rejected, open(dead_path, "w") as dead):
        for line in lines:
            try:
                validate(line)
            except ValueError as error:
                note = json.dumps({"raw": line.decode(), "error": str(error)})
                print(note, file=rejected if is_rejection(error) else dead)
            else:
                accepted.write(line)


main(*sys.argv[1:])
