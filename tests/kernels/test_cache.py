"""Compiled kernels are never stale, foreign or damaged, and old ones do not stay for ever."""

import os
import shutil
import time

import numba
import pytest

from helpers import ROOT, python
from klondike._io.cache import UNUSED_DAYS, cache_folder
from klondike._kernels import bits, cache
from klondike._kernels.compile import kernel

KERNELS = """
from klondike._kernels.compile import kernel
from klondike._elsewhere.deep.numbers import STEP

@kernel
def after(number):
    return number + STEP

@kernel
def twice(number):
    return after(after(number))

@kernel
def thrice(number):
    return after(after(after(number)))

@kernel
def negated(number):
    if number == 0:
        raise OverflowError("nothing to negate")
    return -number

def hits(kernel):
    return len(kernel.stats.cache_hits)
"""


@pytest.fixture
def project(tmp_path):
    """A function that runs code beside KERNELS, and the file that holds their constant."""
    package = tmp_path / "src/klondike"
    for name in ("_io", "_kernels"):
        shutil.copytree(ROOT / "src/klondike" / name, package / name)
    shutil.copy(ROOT / "src/klondike/_fingerprints.py", package)
    (package / "__init__.py").touch()
    (package / "_elsewhere/deep").mkdir(parents=True)
    (package / "_elsewhere/kernels.py").write_text(KERNELS)
    (constant := package / "_elsewhere/deep/numbers.py").write_text("STEP = 1")
    env = {"PYTHONPATH": str(package.parent), "NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    return lambda code: python(f"from klondike._elsewhere.kernels import *\n{code}", env), constant


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty cache, as a new process would find it."""
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    cache._before_compiling.cache_clear()
    return cache_folder()


def loaded(function, *numbers):
    """For how many of these arguments a new copy of a kernel is found in the cache."""
    copy = kernel(function.py_func)
    assert list(map(copy, numbers)) == list(map(function.py_func, numbers))
    return len(copy.stats.cache_hits)


def test_an_edit_recompiles_the_kernels_that_reach_it_and_no_others(project):
    run, constant = project
    assert run("print(twice(1), after(1.5), negated(1))") == "3 2.5 -1\n"
    constant.write_text("STEP = 1\nUNUSED = 2")
    call = "print(twice(1), after(1.5), thrice(1), hits(twice), hits(after), hits(after.callee))"
    assert run(call) == "3 2.5 4 1 1 1\n"
    constant.write_text("STEP = 10")
    assert run("print(twice(1), after(1.5), negated(1), hits(negated))") == "21 11.5 -1 1\n"


def test_code_that_is_edited_while_it_runs_is_not_kept_as_the_new_code(project):
    run, constant = project
    assert run(f"print('STEP = 10', file=open({str(constant)!r}, 'w'))\nprint(after(1))") == "2\n"
    assert run("print(after(1))") == "11\n"


def test_a_cached_kernel_runs_and_raises_without_the_compiler(project):
    run, _ = project
    call = """
import sys
try:
    negated(0)
except OverflowError as error:
    print(error, "numba.np.linalg" in sys.modules)
"""
    assert [run(call), run(call)] == ["nothing to negate True\n", "nothing to negate False\n"]


def test_a_damaged_or_misfiled_cache_is_compiled_again(folder):
    def cut(pattern, size):
        for path in folder.glob(pattern):
            path.write_bytes(path.read_bytes()[:size])

    def swap():
        one, other = folder.glob("*.kernel")
        contents = one.read_bytes(), other.read_bytes()
        one.write_bytes(contents[1]), other.write_bytes(contents[0])

    numbers = 6, True
    assert loaded(bits.without_lowest, *numbers) == 0
    for damage in (swap, lambda: cut("*.kernel", 99), lambda: cut("*", 0)):
        damage()
        cache._code_of.cache_clear()
        assert loaded(bits.without_lowest, *numbers) == 0
    assert loaded(bits.without_lowest, *numbers) == 2


@pytest.mark.parametrize(
    ("setting", "value"), [("CPU_NAME", "generic"), ("CPU_FEATURES", ""), ("BOUNDSCHECK", 1)]
)
def test_a_kernel_of_another_processor_or_setting_is_not_used(folder, monkeypatch, setting, value):
    assert cache.lacks_kernels(bits.__name__)
    assert loaded(bits.without_lowest, 6) == 0
    assert not cache.lacks_kernels(bits.__name__)
    monkeypatch.setattr(numba.config, setting, value)
    monkeypatch.setattr(cache, "_machine", cache._machine.__wrapped__)
    assert cache.lacks_kernels(bits.__name__)
    assert loaded(bits.without_lowest, 6) == 0


def test_with_nowhere_to_write_it_compiles_each_time(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "file/cache"))
    assert cache_folder() is None
    assert loaded(bits.without_lowest, 6) == loaded(bits.without_lowest, 6) == 0


def test_compiling_clears_out_our_files_that_have_long_been_unused(folder, tmp_path):
    loaded(bits.without_lowest, 6)
    ours = [folder / "old.kernel", tmp_path / f"zen-numba-0.68.0-{'a' * 12}/{'b' * 12}/f.nbi"]
    others = [tmp_path / "notes.txt", tmp_path / "their_project/f.nbi"]
    for file in (*ours, *others):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch()
    long_ago = time.time() - (UNUSED_DAYS + 1) * 24 * 3600
    for file in tmp_path.rglob("*"):
        os.utime(file, (long_ago, long_ago))
    (another_checkouts := folder / "recent.kernel").touch()

    assert loaded(bits.without_lowest, 6) == 1
    cache._before_compiling.cache_clear()
    assert loaded(bits.without_lowest, 6, True) == loaded(bits.without_lowest, 6) == 1
    assert all(file.exists() for file in (*others, another_checkouts))
    assert not any(path.exists() for path in (*ours, ours[1].parents[1]))
