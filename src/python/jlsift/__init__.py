"""Judges a model's answer by a schema and rules, as jlsift(1) does, and asks again under a guard.

    contract = jlsift.Contract(schema=Order, rules="rules.json", repair=True)
    result = contract.check(text)
    result = contract.ask(call, messages, retries=1)

The manual is this package's description, src/python/README.md.
"""
from . import _libraries

try:
    from ._native import version as __version__
except ImportError as error:
    if missing := _libraries.named_in(str(error)):
        raise ImportError(_libraries.advice(missing)) from error
    raise

from ._contract import Contract, ContractError, ContractWarning
from ._result import Finding, Repair, Result

__all__ = ["Contract", "ContractError", "ContractWarning", "Finding", "Repair", "Result",
           "__version__"]
