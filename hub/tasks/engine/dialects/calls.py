"""Reading and writing Python calls whose arguments are literals. Nothing is ever run."""

import ast
import warnings
from typing import Any, NamedTuple

from hub.errors import BadInput


class Call(NamedTuple):
    name: str
    args: list[Any]
    keywords: dict[str, Any]


def read_calls(code: str) -> list[Call]:
    """Imports and strings that stand alone are passed over, and a bare name is a call."""
    try:
        # Python warns of an unknown escape, as in 'C:\\dir', and keeps its backslash.
        with warnings.catch_warnings(action="ignore"):
            statements = ast.parse(code).body
    except (SyntaxError, MemoryError) as error:
        reason = getattr(error, "msg", "it is nested too deeply")
        raise BadInput(f"the reply's action cannot be parsed: {reason}") from None
    calls = []
    for statement in statements:
        match statement:
            case ast.Import() | ast.ImportFrom() | ast.Expr(ast.Constant(str())):
                pass
            case ast.Assign([ast.Attribute(ast.Name("pyautogui"))], ast.Constant()):
                pass
            case ast.Expr(ast.Name(name)):
                calls.append(Call(name, [], {}))
            case ast.Expr(ast.Call(function, args, keywords)) if all(k.arg for k in keywords):
                named = {str(keyword.arg): _literal(keyword.value) for keyword in keywords}
                calls.append(Call(ast.unparse(function), [_literal(arg) for arg in args], named))
            case _:
                raise BadInput(f"only calls are allowed, and line {statement.lineno} is not one")
    return calls


def write_call(name: str, /, *args: Any, **keywords: Any) -> str:
    named = (f"{key}={value!r}" for key, value in keywords.items())
    return f"{name}({', '.join((*map(repr, args), *named))})"


def _literal(node: ast.expr) -> Any:
    try:
        return ast.literal_eval(node)
    except ValueError:
        raise BadInput(f"{ast.unparse(node)!a:.80} is not a plain number, string or list") from None
