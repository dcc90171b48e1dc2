#!/usr/bin/env python3
"""Writes tools and calls as the SDKs of OpenAI, Anthropic and Google save them.

For each API, NAME.tools.json has the tools `climb` and `land`, and NAME.jsonl has three answers:
two good calls, a call with the wrong arguments, and a call of an unknown tool. transcripts.jsonl
has the same calls, on lines that bring their tools.
"""
import json
import pathlib
from typing import Optional

import anthropic
import openai
import pydantic
from google.genai import types as gemini
from openai.types import responses
from openai.types.chat import ChatCompletion

ANSWERS = [[("climb", {"metres": 5, "note": None}), ("land", {})],
           [("climb", {"metres": "high", "note": None})],
           [("dive", {})]]
NOTHING = {"type": "object", "properties": {}}


class Climb(pydantic.BaseModel):
    metres: int
    note: Optional[str]


def chat():
    tools = [openai.pydantic_function_tool(Climb, name="climb"),
             {"type": "function",
              "function": openai.types.FunctionDefinition(name="land").model_dump()}]
    for calls in ANSWERS:
        answer = ChatCompletion(id="c", created=1, model="m", object="chat.completion", choices=[{
            "index": 0, "finish_reason": "tool_calls",
            "message": {"role": "assistant", "tool_calls": [
                {"id": "t", "type": "function",
                 "function": {"name": name, "arguments": json.dumps(arguments)}}
                for name, arguments in calls]}}]).model_dump()
        yield tools, answer, {"messages": [answer["choices"][0]["message"]]}


def openai_responses():
    tools = [responses.FunctionTool(type="function", name="climb", strict=True,
                                    parameters=Climb.model_json_schema()),
             responses.FunctionTool(type="function", name="land"),
             responses.WebSearchTool(type="web_search")]
    for calls in ANSWERS:
        answer = responses.Response(
            id="r", created_at=1, model="m", object="response", status="completed", tools=tools,
            tool_choice="auto", parallel_tool_calls=True,
            output=[responses.ResponseFunctionToolCall(type="function_call", call_id="t", name=name,
                                                       arguments=json.dumps(arguments))
                    for name, arguments in calls]).model_dump()
        yield answer["tools"], answer, answer


def claude():
    tools = [anthropic.types.ToolParam(name="climb", input_schema=Climb.model_json_schema()),
             anthropic.types.ToolParam(name="land", input_schema=NOTHING),
             anthropic.types.WebSearchTool20250305Param(type="web_search_20250305",
                                                        name="web_search")]
    for calls in ANSWERS:
        answer = anthropic.types.Message(
            id="m", model="m", role="assistant", type="message", stop_reason="tool_use",
            usage={"input_tokens": 1, "output_tokens": 1},
            content=[anthropic.types.ToolUseBlock(type="tool_use", id="t", name=name, input=input)
                     for name, input in calls]).model_dump()
        yield tools, answer, {"messages": [{"role": "assistant", "content": answer["content"]}]}


def google(**style):
    parameters = gemini.Schema(type="OBJECT", required=["metres"], properties={
        "metres": gemini.Schema(type="INTEGER"),
        "note": gemini.Schema(type="STRING", nullable=True, max_length=9)})
    tools = [tool.model_dump(mode="json", **style) for tool in [
        gemini.Tool(function_declarations=[
            gemini.FunctionDeclaration(name="climb", parameters=parameters),
            gemini.FunctionDeclaration(name="land", parameters_json_schema=NOTHING)]),
        gemini.Tool(google_search=gemini.GoogleSearch())]]
    for calls in ANSWERS:
        content = gemini.Content(role="model", parts=[
            gemini.Part(function_call=gemini.FunctionCall(name=name, args=arguments or None))
            for name, arguments in calls])
        answer = gemini.GenerateContentResponse(
            candidates=[gemini.Candidate(content=content, finish_reason="STOP")])
        yield (tools, answer.model_dump(mode="json", **style),
               {"contents": [content.model_dump(mode="json", **style)]})


def main():
    apis = {"chat": chat(), "responses": openai_responses(), "anthropic": claude(),
            "gemini-sdk": google(), "gemini-wire": google(by_alias=True, exclude_none=True)}
    with open("transcripts.jsonl", "w") as transcripts:
        for name, lines in apis.items():
            with open(f"{name}.jsonl", "w") as answers:
                for tools, answer, transcript in lines:
                    print(json.dumps(answer), file=answers)
                    print(json.dumps({**transcript, "tools": tools}), file=transcripts)
            pathlib.Path(f"{name}.tools.json").write_text(json.dumps(tools))


if __name__ == "__main__":
    main()
