"""What a fingerprint follows, and what it passes over, on small packages of two files."""

import ast

import pytest

from klondike._fingerprints import Sources

MAIN = "from klondike.other import f\ndef main(): return f()\n"
CLASS = (
    "class A:\n def used(self): return {}\n def unused(self): return {}\ndef f(): return A().used()"
)


@pytest.fixture
def fingerprint(tmp_path):
    def fingerprint(other, main=MAIN, **options):
        (tmp_path / "klondike").mkdir(exist_ok=True)
        for name, code in (("main", main), ("other", other)):
            ast.parse(code)
            (tmp_path / f"klondike/{name}.py").write_text(code, encoding="utf-8")
        return Sources(tmp_path / "klondike").fingerprint(["klondike.main:main"], **options)

    return fingerprint


@pytest.mark.parametrize(
    ("code", "one", "other"),
    [
        ("def f(): return {}", "1", "1.0"),
        ("def f(): return {}", "1", "'1'"),
        ("def f(x): return x[{}]", "1:", ":1"),
        ("def f(a={}): pass", "None", "'None'"),
        ("N = {}\nM = N + 1\ndef f(): return M", "1", "2"),
        ("A, B = {}\ndef f(): return A", "1, 2", "2, 1"),
        ("T = [0]\nT[0] = {}\ndef f(): return T", "1", "2"),
        ("T = []\nfor n in range({}): T.append(n)\ndef f(): return T", "1", "2"),
        ("from math import {} as g\ndef f(): return g(1)", "sin", "cos"),
        ("def f():\n from math import {} as g\n return g(1)", "sin", "cos"),
        ("import lib\n@lib.overload(len)\ndef _g(): return {}\ndef f(): pass", "1", "2"),
        (CLASS.replace("{}", "0").replace("0", "{}", 1), "1", "2"),
        ("class A:\n def __eq__(self, x): return {}\ndef f(): return A()", "1", "2"),
        ("class A:\n def g(self): return {}\ndef f(): return getattr(A(), 'g')()", "1", "2"),
        ("class A:\n def g(self): return {}\ndef f(a: A): return a.g()", "1", "2"),
        ("import lib\nclass A(lib.B):\n def g(self): return {}\ndef f(): return A()", "1", "2"),
        ("from lib import B\nclass A(B):\n def g(self): return {}\ndef f(): return A()", "1", "2"),
        (
            "try:\n from math import {} as g\nexcept ImportError: pass\ndef f(): return g",
            "sin",
            "cos",
        ),
        ("def f(x):\n if x: from math import {} as g\n else: from re import g\n g()", "sin", "cos"),
        ("def f(x):\n if x > {}: raise ValueError", "1", "2"),
        ("def f(): return {}", "'a b'", "'a c'"),
        ("def f(x) -> Message | None: return {}", "'no way'", "None"),
    ],
)
def test_what_can_change_a_result_changes_it(fingerprint, code, one, other):
    assert fingerprint(code.format(one)) != fingerprint(code.format(other))


@pytest.mark.parametrize(
    ("code", "one", "other"),
    [
        ("def f(): return {}", "1 + 2", "(1  # why\n+ 2)"),
        ("def f():\n {}\n return 1", "'''One.'''", "'''Other.'''"),
        ("def f(): pass\ndef unused(): return {}", "1", "2"),
        (CLASS.replace("{}", "0", 1), "1", "2"),
        ("def why(): return {}\ndef f(): raise ValueError(why())", "1", "2"),
        ("def f(x) -> Message | None: return {}", "'no way'", "f'not {x}'"),
    ],
)
def test_what_cannot_does_not(fingerprint, code, one, other):
    assert fingerprint(code.format(one)) == fingerprint(code.format(other))


def test_it_counts_which_class_a_method_is_in(fingerprint):
    code = "class A:\n def g(self): return {}\nclass B:\n def g(self): return {}\n"
    code += "def f(): return A().g() - B().g()"
    assert fingerprint(code.format(1, 2)) != fingerprint(code.format(2, 1))


@pytest.mark.parametrize(
    "line", ["from .a import g", "from klondike.a import *", "import klondike.a"]
)
def test_an_import_that_cannot_be_followed_is_refused(fingerprint, line):
    with pytest.raises(ImportError, match="cannot follow"):
        fingerprint(f"{line}\ndef f(): pass")


def test_the_file_that_a_definition_is_in_does_not_count(fingerprint):
    assert fingerprint("def f(): pass") == fingerprint("", "def f(): pass\ndef main(): return f()")


def test_a_module_that_is_used_by_name_is_followed(fingerprint):
    main = "from klondike import other\ndef main(): return other.f()"
    digests = [fingerprint(f"def f(): return {a}\nN = {b}", main) for a, b in ("11", "12", "21")]
    assert digests[0] == digests[1] != digests[2]


def test_messages_and_a_templates_attributes_count_where_they_are_output(fingerprint):
    code = "def f() -> Message: return '{} b'"
    assert len({fingerprint(code.format(word), with_messages=True) for word in "ab"}) == 2
    assert len({fingerprint(CLASS.format(0, n), attributes=["unused"]) for n in (1, 2)}) == 2


def test_a_fingerprint_is_the_same_on_every_python(fingerprint):
    """The digest is that of Python 3.11, 3.12 and 3.13, whose `ast.dump` of this differs."""
    code = 'def f(x=None): return f"{x!r:>{x}} é" u"{}" f"{x:.2f}", b"", ...'
    assert fingerprint(code) == "c1237f653019"
