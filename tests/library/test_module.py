"""The Python module as its users call it. tests/cli/python.bats runs this in an empty folder."""
import asyncio
import datetime
import decimal
import gc
import json
import os
import pathlib
import pickle
import re
import subprocess
import sys
import tempfile
import threading
import typing
import unittest
from concurrent.futures import ThreadPoolExecutor

import jlsift
import pydantic

SCHEMA = {"type": "object", "required": ["sku", "qty"],
          "properties": {"sku": {"pattern": "^(A|B)+[0-9]"}, "qty": {"minimum": 1}}}
GOOD, ZERO = '{"sku":"A1","qty":2}', '{"sku":"A1","qty":0}'
QUESTION = [{"role": "user", "content": "Two of A1, please."}]


class Item(pydantic.BaseModel):
    qty: int

    @pydantic.field_validator("qty")
    @classmethod
    def is_even(cls, qty):
        if qty % 2:
            raise ValueError("they are sold in pairs")
        return qty


class Order(pydantic.BaseModel):
    sku: str
    items: list[Item | str]
    due: datetime.datetime | None = None


class Model:
    def __init__(self, *answers):
        self.answers, self.requests = list(answers), []

    def __call__(self, messages):
        self.requests.append(messages)
        return self.answers.pop(0)


def command(script):
    return {"rules": [{"name": "outside", "command": ["sh", "-c", script]}]}


class Checking(unittest.TestCase):
    def test_an_accepted_answer_has_its_value_and_repairs(self):
        result = jlsift.Contract(SCHEMA, repair=True).check(f"Here:\n```json\n{GOOD}\n```")
        self.assertEqual((result.ok, result.verdict, result.reason), (True, "accepted", None))
        self.assertEqual(result.value, {"sku": "A1", "qty": 2})
        self.assertIn("fence", [repair.kind for repair in result.repairs])

    def test_an_error_has_the_members_of_the_record(self):
        result = jlsift.Contract(SCHEMA).check(ZERO)
        self.assertEqual((bool(result), result.verdict, result.value), (False, "rejected", None))
        error, = result.errors
        self.assertEqual((error.path, error.rule, error.got, error.limit),
                         ("/qty", "minimum", 0, 1))

    def test_a_result_outlives_later_checks_its_contract_and_pickling(self):
        contract = jlsift.Contract(SCHEMA)
        results = [contract.check(text) for text in (GOOD, ZERO, "{")]
        del contract
        gc.collect()
        for kept in results, pickle.loads(pickle.dumps(results)):
            self.assertEqual([(result.ok, result.reason) for result in kept],
                             [(True, None), (False, "schema"), (False, "truncated")])

    def test_a_bad_answer_is_never_an_exception(self):
        contract = jlsift.Contract(repair=True)
        for text, reason in [('{"a":"b', "truncated"), (None, "no-payload"), ("[" * 9999, "limit"),
                             ('"\ud800"', "encoding"), (b'"\xff"', "encoding"), ("[\0]", "syntax")]:
            self.assertEqual(contract.check(text).reason, reason)

    def test_a_number_beyond_a_float_or_an_int_is_kept(self):
        texts = ["1e999", "1e-999", "7" * 5000]
        self.assertEqual(jlsift.Contract().check(f"[{','.join(texts)}]").value,
                         [*map(decimal.Decimal, texts)])

    def test_a_wrong_contract_raises_with_the_message_of_jlsift(self):
        for keywords, words in [({"schema": {"type": "strng"}}, "string"),
                                ({"schema": pathlib.Path("absent.json")}, "absent.json"),
                                ({"schema": [SCHEMA]}, "cannot be a list"),
                                ({"rules": {"rules": [{"name": "r", "check": "self."}]}}, "rule r"),
                                ({"rules": command("cat")}, "allow-commands"),
                                ({"repiar": True}, "did you mean repair")]:
            with self.assertRaisesRegex(jlsift.ContractError, words):
                jlsift.Contract(**keywords)
        with self.assertWarnsRegex(jlsift.ContractWarning, "required"):
            jlsift.Contract({"requird": ["a"]})
        self.assertFalse(jlsift.Contract(False).check("1"))

    def test_letters_are_read_by_the_report_and_replayed(self):
        contract = jlsift.Contract(SCHEMA, label={"service": "shop"})
        letters = "".join(contract.check(text).record_line for text in (ZERO, ZERO, "{"))
        self.assertEqual(json.loads(letters.split("\n")[0])["labels"], {"service": "shop"})
        pathlib.Path("letters").write_text(letters)
        pathlib.Path("loose.json").write_text("{}")
        self.assertIn("minimum", subprocess.getoutput("jlsift-report letters"))
        replay = "jlsift --replay --payload /text -s loose.json --emit value letters 2>/dev/null"
        self.assertEqual(subprocess.getoutput(replay), f"{ZERO}\n{ZERO}")

    def test_two_contracts_give_one_text_two_keys(self):
        first, second = (jlsift.Contract(SCHEMA).check(ZERO).record["key"] for _ in range(2))
        self.assertNotEqual(first, second)

    def test_pydantic_is_imported_only_for_its_classes(self):
        code = "import sys, jlsift; jlsift.Contract({}).check('1'); exit('pydantic' in sys.modules)"
        subprocess.run([sys.executable, "-c", code], check=True)


class WithPydantic(unittest.TestCase):
    contract = jlsift.Contract(Order)

    def test_the_value_is_an_instance_and_a_naive_datetime_passes(self):
        result = self.contract.check('{"sku":"A","items":[{"qty":2}],"due":"2026-05-14T09:30:00"}')
        self.assertEqual(result.value, Order(sku="A", items=[Item(qty=2)],
                                             due=datetime.datetime(2026, 5, 14, 9, 30)))
        self.assertEqual(self.contract.check('{"sku":"A","items":[],"due":"soon"}').errors[0].path,
                         "/due")

    def test_a_pattern_means_what_it_does_to_pydantic(self):
        class Name(pydantic.BaseModel):
            pattern: str = pydantic.Field(pattern=r"(?i)^z\w+$")
        contract = jlsift.Contract(list[Name])
        self.assertEqual(contract.check('[{"pattern":"Zoë"}]').value, [Name(pattern="Zoë")])
        self.assertEqual(contract.check('[{"pattern":"Z-"}]').errors[0].path, "/0/pattern")
        self.assertEqual(contract.check('[{"pattern":1}]').reason, "schema")

    def test_a_pattern_that_pydantic_does_not_check_is_checked_by_the_schema(self):
        class Place(pydantic.BaseModel):
            zip: str = pydantic.Field(json_schema_extra={"pattern": r"^\d{5}$"})
            city: str = pydantic.Field("oslo", pattern=re.compile("^oslo$", re.IGNORECASE))
            size: decimal.Decimal = decimal.Decimal(0)
            limit: float = float("inf")
        contract = jlsift.Contract(Place)
        self.assertTrue(contract.check('{"zip":"01234","city":"OSLO","size":"1e5"}'))
        self.assertEqual(contract.check('{"zip":"abc"}').errors[0].rule, "pattern")
        self.assertEqual(contract.check('{"zip":"01234","city":"Rome"}').errors[0].path, "/city")

    def test_the_other_branches_of_a_union_free_nothing(self):
        class Card(pydantic.BaseModel):
            kind: typing.Literal["card"]
            amount: int
            on: datetime.date

        class Cash(pydantic.BaseModel):
            kind: typing.Literal["cash"]
            amount: int

        first = '[{"kind":"card","amount":5,"on":"x"}]'
        for kind, amount, reason in [("card", 5, None), ("card", 9, "meaning-changed"),
                                     ("cash", 5, "meaning-changed")]:
            answer = json.dumps([{"kind": kind, "amount": amount, "on": "2026-01-01"}])
            result = jlsift.Contract(list[str | Cash | Card]).ask(Model(first, answer), [])
            self.assertEqual(result.reason, reason, answer)

    def test_errors_of_absent_members_are_not_taken_for_branches(self):
        class Parcel(pydantic.BaseModel):
            width: int = pydantic.Field(default=0, gt=0, validate_default=True)
            depth: int = pydantic.Field(default=0, gt=0, validate_default=True)

        class Address(pydantic.BaseModel):
            city: str = pydantic.Field(validation_alias=pydantic.AliasPath("to", "city"))
            shop: str = pydantic.Field(validation_alias=pydantic.AliasPath("from", 0))

        for kind, text, paths in [(Parcel, "{}", ["/width", "/depth"]),
                                  (Address, '{"city":"a","shop":"b"}', ["/to/city", "/from/0"])]:
            errors = jlsift.Contract(kind).check(text).errors
            self.assertEqual([error.path for error in errors], paths)

    def test_nothing_is_coerced(self):
        self.assertEqual(self.contract.check('{"sku":"A","items":[{"qty":"2"}]}').reason, "schema")

    def test_a_validator_gives_feedback_and_frees_only_its_member(self):
        first = '{"sku":"A","items":[{"qty":3}]}'
        self.assertEqual(self.contract.check(first).reason, "rule")
        model = Model(first, '{"sku":"A","items":[{"qty":5}]}', '{"sku":"A","items":[{"qty":4}]}')
        self.assertEqual(self.contract.ask(model, QUESTION, 2).value.items, [Item(qty=4)])
        self.assertIn("/items/0/qty: Value error, they are sold", model.requests[1][-1]["content"])
        changed = self.contract.ask(Model(first, '{"sku":"B","items":[{"qty":4}]}'), QUESTION)
        self.assertEqual((changed.reason, changed.value), ("meaning-changed", None))

    def test_an_int_is_exact_however_it_is_written(self):
        text = r'[9007199254740993.0,-1.234567890123457e18,"\" 9007199254740993.0"]'
        self.assertEqual(jlsift.Contract(tuple[int, int, str]).check(text).value,
                         (9007199254740993, -1234567890123457000, '" 9007199254740993.0'))

    def test_its_errors_are_named_beside_those_of_the_schema(self):
        class Visit(pydantic.BaseModel):
            a: datetime.date
            n: int = pydantic.Field(ge=1)
        for first, reason in [('{"a":"March 5, 2024","n":0}', None),
                              ("Sure: {'a':'March 5, 2024'}", None),
                              ('{"a":"March 5, 2024","n":"two"}', "meaning-changed"),
                              ('{"a":"2024-03-04","n":0}', "meaning-changed")]:
            model = Model(first, '{"a":"2024-03-05","n":1}')
            result = jlsift.Contract(Visit, repair=True).ask(model, [])
            self.assertEqual(result.reason, reason, first)


class Asking(unittest.TestCase):
    contract = jlsift.Contract(SCHEMA)

    def test_a_retry_sees_the_conversation(self):
        model = Model(ZERO, GOOD)
        result = self.contract.ask(model, QUESTION, source="r7")
        self.assertEqual((result.value["qty"], result.record["source"]), (2, "r7"))
        self.assertEqual(result.record["retries"], [{"text": GOOD, "result": "accepted"}])
        self.assertEqual(model.requests[1][:2], [*QUESTION, {"role": "assistant", "content": ZERO}])
        self.assertEqual([len(messages) for messages in (QUESTION, *model.requests)], [1, 1, 3])

    def test_it_stops_where_jlsift_retry_does(self):
        for answers, reason in [([GOOD], None), (['{"sku":"A'], "truncated"),
                                ([ZERO, ZERO, ZERO], "retry-exhausted"),
                                ([ZERO, '{"sku":"B1","qty":2}'], "meaning-changed")]:
            model = Model(*answers)
            self.assertEqual(self.contract.ask(model, QUESTION, retries=2).reason, reason)
            self.assertEqual(model.answers, [])

    def test_no_call_is_made_whose_every_answer_would_be_refused(self):
        self.assertEqual(jlsift.Contract({"enum": [1, 2]}).ask(Model("3"), []).reason, "schema")

    def test_an_answer_cannot_choose_another_schema(self):
        with tempfile.TemporaryDirectory() as folder:
            pathlib.Path(folder, "note.json").write_text("{}")
            pathlib.Path(folder, "refund.json").write_text('{"properties":{"t":{"maxLength":4}}}')
            contract = jlsift.Contract(folder, tag="/t")
        changed = contract.ask(Model('{"t":"refund"}', '{"t":"note"}'), [])
        self.assertEqual(changed.reason, "meaning-changed")
        self.assertEqual(contract.ask(Model('{"t":"nite"}'), []).errors[0].rule, "unknown-tag")

    def test_a_free_member_may_change(self):
        model = Model(ZERO, '{"sku":"B1","qty":2}')
        self.assertTrue(jlsift.Contract(SCHEMA, free=["/sku"]).ask(model, []))

    def test_an_answer_cannot_call_another_tool(self):
        def call(name, arguments):
            calls = [{"type": "function", "function": {"name": name, "arguments": arguments}}]
            choice = {"message": {"tool_calls": calls}, "finish_reason": "tool_calls"}
            return json.dumps({"choices": [choice]})
        contract = jlsift.Contract(SCHEMA, provider="openai")
        for name, reason in [("order", None), ("cancel", "meaning-changed")]:
            model = Model(call("order", ZERO), call(name, GOOD))
            self.assertEqual(contract.ask(model, []).reason, reason)

    def test_coroutines_take_turns(self):
        async def ask(sku):
            async def call(messages):
                await asyncio.sleep(0)
                return json.dumps({"sku": sku, "qty": len(messages) - 1})
            return (await self.contract.ask_async(call, QUESTION)).value

        async def both():
            return await asyncio.gather(ask("A1"), ask("B2"))
        self.assertEqual(asyncio.run(both()), [{"sku": "A1", "qty": 2}, {"sku": "B2", "qty": 2}])


class Concurrency(unittest.TestCase):
    def test_threads_get_their_own_results(self):
        contract = jlsift.Contract(SCHEMA)
        with ThreadPoolExecutor(4) as pool:
            texts = (f'{{"sku":"A1","qty":{qty}}}' for qty in range(999))
            results = list(pool.map(contract.check, texts))
        self.assertEqual([result.ok and result.value["qty"] for result in results], [*range(999)])
        self.assertEqual(len({result.record["line"] for result in results}), 999)

    def test_other_threads_run_during_a_check(self):
        os.mkfifo("gate")
        rules = command("read line; cat gate")
        contract = jlsift.Contract(rules=rules, allow_commands=True)
        # Opening the gate waits for the command, which waits for the check to have begun.
        opener = threading.Thread(target=pathlib.Path("gate").write_text, args=['{"ok":true}\n'])
        opener.start()
        self.assertTrue(contract.check("1"))
        opener.join()

    def test_a_child_has_commands_of_its_own(self):
        rules = command("""while read line; do echo '{"ok":false,"message":"'$$'"}'; done""")
        contract = jlsift.Contract(rules=rules, allow_commands=True)
        before, stop = contract.check("1"), threading.Event()

        def keep_checking():
            while not stop.is_set():
                contract.check("1")
        busy = threading.Thread(target=keep_checking)
        busy.start()
        self.addCleanup(busy.join)
        self.addCleanup(stop.set)
        for _ in range(5):
            if not (child := os.fork()):
                own = contract.check("1")
                del contract
                os._exit(own.reason != "rule" or own.errors == before.errors
                         or own.record["source"] == before.record["source"])
            self.assertEqual(os.waitpid(child, 0)[1], 0)
        self.assertEqual(contract.check("1").errors, before.errors)


unittest.main()
