#!/usr/bin/env python3
"""Has a model extract an order from a message, and asks once more if the order is wrong.

usage: ask.py MESSAGE     with OPENAI_API_KEY, and OPENAI_BASE_URL for another server
"""
import sys
from typing import Any

import jlsift
from openai import OpenAI
from pydantic import BaseModel, Field


class Order(BaseModel):
    sku: str
    qty: int = Field(ge=1)


client = OpenAI()
# Given the whole response and not only its text, jlsift sees a refusal or a cut at the token limit.
contract = jlsift.Contract(schema=Order, provider="openai", repair=True)


def call(messages: list[Any]) -> str:
    return str(client.chat.completions.create(model="gpt-4o-mini", messages=messages).to_json())


task = f"Answer with the order as JSON of this schema: {Order.model_json_schema()}"
result = contract.ask(call, [{"role": "system", "content": task},
                             {"role": "user", "content": sys.argv[1]}], retries=1)
if not result.ok:
    with open("letters.jsonl", "a", encoding="utf-8") as letters:  # jlsift-report reads it
        letters.write(result.record_line)
    sys.exit(f"{result.reason}: {result.errors[0]}")
print(result.value)
