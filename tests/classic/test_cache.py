"""Compiled kernels are never stale, foreign or damaged."""

from helpers import edited_project, python

KERNEL = """
from klondike._kernels.compile import kernel
from klondike._elsewhere.deep.numbers import STEP

@kernel
def after(number):
    return number + STEP
"""
CALLER = """
from klondike._elsewhere.kernels import after, kernel

@kernel
def twice(number):
    return after(after(number))

@kernel
def thrice(number):
    return after(after(after(number)))
"""
CALL = """
from klondike._elsewhere.kernels import after
from klondike._sources import fingerprint
print(after(1), after(1.5), len(after.stats.cache_hits), fingerprint(after.__module__))
"""


def project_with_a_kernel(tmp_path):
    env = edited_project(tmp_path) | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    folder = tmp_path / "src/klondike/_elsewhere"
    (folder / "deep").mkdir(parents=True)
    (folder / "kernels.py").write_text(KERNEL)
    (folder / "deep/numbers.py").write_text("STEP = 1")
    return env, folder / "deep/numbers.py"


def test_an_edit_is_seen_by_a_kernel_in_a_new_folder(tmp_path):
    env, constant = project_with_a_kernel(tmp_path)
    cold, warm = python(CALL, env).split(), python(CALL, env).split()
    constant.write_text("STEP = 10")
    edited = python(CALL, env).split()
    assert [run[:3] for run in (cold, warm, edited)] == [
        ["2", "2.5", "0"],
        ["2", "2.5", "2"],
        ["11", "11.5", "0"],
    ]
    assert cold[3] == warm[3] != edited[3]


def test_a_damaged_or_misfiled_cache_is_compiled_again(tmp_path):
    def cut(pattern, size):
        for path in tmp_path.glob(f"cache/**/{pattern}"):
            path.write_bytes(path.read_bytes()[:size])

    def swap():
        one, other = tmp_path.glob("cache/**/*.nbc")
        contents = one.read_bytes(), other.read_bytes()
        one.write_bytes(contents[1]), other.write_bytes(contents[0])

    env, _ = project_with_a_kernel(tmp_path)
    python(CALL, env)
    for damage in (
        swap,
        lambda: cut("*.nbc", 99),
        lambda: cut("*.nbi", 0),
        lambda: cut("*.nbi", 40),
    ):
        damage()
        assert python(CALL, env).split()[:3] == ["2", "2.5", "0"]
    assert python(CALL, env).split()[2] == "2"


def test_a_kernel_is_cached_apart_for_python_and_for_other_kernels(tmp_path):
    env, constant = project_with_a_kernel(tmp_path)
    constant.parents[1].joinpath("callers.py").write_text(CALLER)
    call = (
        "from klondike._elsewhere.callers import *\nprint({}, len(after.callee.stats.cache_hits))"
    )
    assert python(call.format("twice(1)"), env).split() == ["3", "0"]
    assert python(call.format("after(1), thrice(1)"), env).split() == ["2", "4", "1"]
    constant.write_text("STEP = 10")
    assert python(call.format("twice(1), after(1)"), env).split() == ["21", "11", "0"]


def test_each_processor_has_its_own_folder(tmp_path):
    env, _ = project_with_a_kernel(tmp_path)
    for machine in ({}, {"NUMBA_CPU_FEATURES": ""}, {"NUMBA_CPU_NAME": "generic"}):
        python(CALL, env | machine)
    assert len(list(tmp_path.glob("cache/*-numba-*/*/*.nbi"))) == 3
