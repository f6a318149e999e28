"""Which parts of a call's text the script's author wrote, and which are filled in as it runs.

A template is the text with `HOLE` for each part that is filled in. So the call
`print(f"{name} scored", score)` has the template `HOLE + " scored " + HOLE`.
"""

from __future__ import annotations

import ast
import re
import warnings
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import islice, product
from types import CodeType

HOLE = "\0"
_MOST = 32
_FIELD = re.compile(r"%(?:\(\w+\))?[-#+.\d]*[sdfgr]|\{[^{}]*\}")
# A variable with none of these words is one hole, which keeps the templates few.
_WORTH_FOLLOWING = re.compile("reward|score|judge", re.IGNORECASE)
_KEEP_TEXT = ("format", "format_map", "encode", "strip", "lstrip", "rstrip")
_PASS_ON = ("join", "str", "dedent")
_ADD = ("append", "extend", "insert", "write")


@cache
def templates_at(code: CodeType, instruction: int, separator: str) -> frozenset[str]:
    """What the arguments of the call at this instruction may say. Empty if it has no source."""
    source, call = _call_at(code, instruction)
    return frozenset(source.joined(call.args, separator) if call else ())


@cache
def formats_at(code: CodeType, instruction: int) -> bool:
    """Whether the call's last argument is text that the script made, and did not only pass on."""
    source, call = _call_at(code, instruction)
    return bool(call and call.args and source.formats(call.args[-1]))


def _call_at(code: CodeType, instruction: int) -> tuple[_Source, ast.Call | None]:
    source = _source(code.co_filename)
    _, line, _, column = next(islice(code.co_positions(), instruction // 2, None))
    return source, source.calls.get((line, column))


@cache
def _source(path: str) -> _Source:
    try:
        with open(path, "rb") as file, warnings.catch_warnings(action="ignore"):
            return _Source(ast.parse(file.read()))
    except (OSError, SyntaxError, ValueError):
        return _Source(ast.Module([], []))


class _Source:
    """One file. Its names are not told apart by scope, so a name has every value that it gets."""

    def __init__(self, tree: ast.Module) -> None:
        #: By where each ends, since no two end at one place.
        self.calls: dict[tuple[int | None, int | None], ast.Call] = {}
        self._values: dict[str, list[ast.expr | None]] = defaultdict(list)
        self._followed: dict[str, set[str]] = {}
        for node in ast.walk(tree):
            self._index(node)

    def _index(self, node: ast.AST) -> None:
        match node:
            case ast.Call(func=function, args=arguments):
                self.calls[node.end_lineno, node.end_col_offset] = node
                if isinstance(function, ast.Attribute) and function.attr in _ADD:
                    self._bind(function.value, ast.List(arguments))
            case ast.Assign():
                for target in node.targets:
                    self._bind(target, node.value)
            case ast.AnnAssign() | ast.NamedExpr():
                self._bind(node.target, node.value)
            case ast.AugAssign():
                self._bind(node.target, ast.List([node.value]))
            case ast.For() | ast.comprehension():
                self._bind(node.target, node.iter)
            case ast.FunctionDef():
                returns = (each for each in ast.walk(node) if isinstance(each, ast.Return))
                self._values[f"{node.name}()"] += (each.value for each in returns)
            case ast.arg():
                self._values[node.arg].append(None)

    def _bind(self, target: ast.expr, value: ast.expr | None) -> None:
        for each in target.elts if isinstance(target, ast.Tuple) else [target]:
            if name := _name_of(each):
                self._values[name].append(value)

    def joined(self, parts: Iterable[ast.expr], separator: str = "") -> set[str]:
        ways = list(islice(product(*(sorted(self._expand(part)) for part in parts)), _MOST))
        return {separator.join(way) for way in ways} | ({HOLE} if len(ways) == _MOST else set())

    def _expand(self, node: ast.expr | None) -> set[str]:
        match node:
            case ast.Constant(value=str() as text):
                return {_FIELD.sub(HOLE, text)}
            case ast.Constant(value=bytes() as data):
                return {_FIELD.sub(HOLE, data.decode(errors="replace"))}
            case ast.JoinedStr():
                return self.joined(node.values)
            case ast.BinOp(op=ast.Add()):
                return self.joined([node.left, node.right])
            case ast.BinOp(op=ast.Mod(), left=inner) | ast.FormattedValue(value=inner):
                return self._expand(inner)
            case ast.Starred(value=inner):
                return self._expand(inner)
            case ast.IfExp():
                return self._expand(node.body) | self._expand(node.orelse)
            case ast.List() | ast.Tuple():
                parts = (text for part in node.elts for text in self._expand(part))
                return {HOLE, *(f"{HOLE}{text}{HOLE}" for text in parts)}
            case ast.Name() | ast.Attribute():
                return self._follow(_name_of(node))
            case ast.Call(func=ast.Attribute(attr=method, value=inner)) if method in _KEEP_TEXT:
                return self._expand(inner)
            case ast.Call(func=function, args=[inner]) if _name_of(function) in _PASS_ON:
                return self._expand(inner)
            case ast.Call(func=function):
                return self._follow(f"{_name_of(function)}()")
        return {HOLE}

    def _follow(self, name: str) -> set[str]:
        if name not in self._followed:
            self._followed[name] = {HOLE}  # For a value that refers to itself.
            texts = {text for value in self._values[name] for text in self._expand(value)}
            if any(map(_WORTH_FOLLOWING.search, texts)):
                self._followed[name] = texts
        return self._followed[name]

    def formats(self, node: ast.expr | None, *, through_names: bool = True) -> bool:
        match node:
            case ast.Constant() | ast.JoinedStr() | ast.BinOp(op=ast.Mod()):
                return True
            case ast.BinOp(op=ast.Add(), left=a, right=b) | ast.IfExp(body=a, orelse=b):
                return all(self.formats(each, through_names=through_names) for each in (a, b))
            case ast.Call(func=function):
                return _name_of(function) in ("str", "repr", "format", "dumps")
            case ast.Name(id=name) if through_names and self._values[name]:
                return all(self.formats(each, through_names=False) for each in self._values[name])
        return False


def _name_of(node: ast.expr) -> str:
    return str(getattr(node, "id", None) or getattr(node, "attr", ""))
