"""What a desktop task's scripts import and run, as far as their text shows."""

import ast
import posixpath
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field

from hub.tasks.sources import parse

#: In place of a program whose name is worked out as the script runs.
UNKNOWN = "a program that it does not name"

_STARTS = re.compile(
    r"(subprocess\.)(run|call|getoutput|getstatusoutput)|(\w+\.)?(Popen|check_call|check_output)"
    r"|os\.(system|popen|exec\w+|spawn\w+|posix_spawnp?)|launch\w*"
)
_RUNS_CODE = re.compile(
    r"exec|eval|importlib\..*|.*spec_from_file_location|.*run_path|pickle\.loads?|pytest\.main"
    r"|yaml\.(unsafe_)?load|ctypes\..*"
)
_GOES_ONLINE = re.compile(
    r"(requests|httpx)\.(get|post|head|put|Session)|.*\b(urlopen|urlretrieve|create_connection)"
    r"|socket\.socket"
)
_PDF_FORMS = re.compile(r"\.(widgets|get_fields|get_form_text_fields)\(|AcroForm")
_BROWSERS_INSIDE = re.compile(r"\b(1337|9222)\b.*/json|:(1337|9222)\b|\.config/(google-)?chrom")
_BETWEEN_COMMANDS = re.compile(r"&&|\|\||[;|\n`]|\$\(|&\s")
_QUOTED = re.compile(r"""'[^']*'|"[^"$`]*\"""")
_PREFIXES = re.compile(r"\w+=.*|sudo|env|nohup|setsid|exec|timeout|then|do|-.*|[\d.]+")


@dataclass
class Uses:
    #: Top-level names, without the standard library's.
    modules: set[str] = field(default_factory=set)
    commands: set[str] = field(default_factory=set)
    #: Whether it loads code while it runs, opens connections, or looks at other processes.
    runs_code: bool = False
    goes_online: bool = False
    reads_processes: bool = False
    reads_pdf_forms: bool = False
    #: Its debugging port, or its profile.
    reads_browser: bool = False

    def add_script(self, name: str, text: str) -> None:
        if name.endswith(".sh"):
            self.commands.update(_in_shell(text))
            return
        nodes = list(ast.walk(parse(name, text)))
        values: dict[str, list[ast.expr]] = {}
        for node in nodes:
            match node:
                case ast.Assign(targets=[ast.Name(id=variable)], value=value):
                    values.setdefault(variable, []).append(value)
        for node in nodes:
            self._add_node(node, values)
        # A reward puts /tmp on its path to find the judge.
        self.runs_code |= "sys.path" in text and "reward_judge" not in text
        self.reads_pdf_forms |= bool(_PDF_FORMS.search(text))
        self.reads_browser |= bool(_BROWSERS_INSIDE.search(text))
        self.reads_processes |= "psutil" in self.modules
        self.modules -= {*sys.stdlib_module_names, "reward_judge"}

    def add_command(self, argv: tuple[str, ...]) -> None:
        match argv:
            case ["python" | "python3", "-c", code, *_]:
                self.add_script("a step's command", code)
            case ["sh" | "bash", "-c", line]:
                self.commands.update(_in_shell(line))
            case _:
                self.commands.add(posixpath.basename(argv[0]))

    def _add_node(self, node: ast.AST, values: dict[str, list[ast.expr]]) -> None:
        match node:
            case ast.Import(names=names):
                self.modules.update(each.name.partition(".")[0] for each in names)
                if any(each.name == "subprocess" and each.asname for each in names):
                    self.commands.add(UNKNOWN)
            case ast.ImportFrom(module=str(module), level=0):
                self.modules.add(module.partition(".")[0])
                self.runs_code |= module in ("importlib", "runpy", "pickle")
                if module == "subprocess":
                    self.commands.add(UNKNOWN)
            case ast.Constant(value=str(text)):
                self.reads_processes |= text == "/proc" or text.startswith("/proc/")
            case ast.Call(func=ast.Name() | ast.Attribute() as function, args=arguments):
                called = _dotted(function)
                self.runs_code |= bool(_RUNS_CODE.fullmatch(called))
                self.goes_online |= bool(_GOES_ONLINE.fullmatch(called))
                if _STARTS.fullmatch(called):
                    self.commands.update(_started(arguments[0], values) if arguments else [UNKNOWN])


def _dotted(node: ast.expr) -> str:
    if isinstance(node, ast.Attribute):
        return f"{_dotted(node.value)}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else "_"


def _started(command: ast.expr, values: dict[str, list[ast.expr]]) -> Iterator[str]:
    match command:
        case ast.Name(id=variable) if variable in values:
            for value in values[variable]:
                yield from _started(value, {})
        case ast.List(elts=[ast.Constant(value="bash"), ast.Constant(value="-n"), *_]):
            pass
        case ast.List(elts=[first, *_]) | ast.Tuple(elts=[first, *_]):
            yield from _started(first, values)
        case ast.Constant(value=str(line)):
            yield from _in_shell(line)
        case ast.JoinedStr(values=parts):
            words = (str(p.value) if isinstance(p, ast.Constant) else "\0" for p in parts)
            yield from _in_shell("".join(words))
        case _:
            yield UNKNOWN


def _in_shell(text: str) -> Iterator[str]:
    """The lines of a here-document are data."""
    text = re.sub(r"(?ms)<<-?\s*['\"]?(\w+)['\"]?.*?^\s*\1$", "", text)
    for part in _BETWEEN_COMMANDS.split(_QUOTED.sub("\0", re.sub(r"(?m)^\s*#.*", "", text))):
        # It checks a script's syntax, and runs none of it.
        if part.split()[:2] == ["bash", "-n"]:
            continue
        if word := next((each for each in part.split() if not _PREFIXES.fullmatch(each)), None):
            yield UNKNOWN if "\0" in word else posixpath.basename(word)
