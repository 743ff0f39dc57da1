"""Records as pandas DataFrames."""

from pathlib import Path

import pandas as pd
import pyarrow as pa

from klondike.game._errors import InputError, pick_name
from klondike.study._finished import finished_plan
from klondike.study._records import read_metadata


def file_as_frame(path: Path) -> pd.DataFrame:
    if not path.exists():
        raise InputError(f"{path} is missing. A study's records are not committed: run it first")
    metadata = read_metadata(path)
    with pa.OSFile(str(path)) as file:
        frame = pd.read_parquet(file)
    frame.attrs.update(metadata)
    return frame


def series_as_frame(folder: Path, variant: str | None, player: str | None) -> pd.DataFrame:
    plan = finished_plan(folder)
    series = plan.openings
    if variant or player:
        played = [*plan.games, *plan.solves, *plan.hasty_solves]
        name = pick_name("variant", variant or "", dict.fromkeys(s.task.variant for s in played))
        by_player = {s.task.who: s for s in played if s.task.variant == name}
        series = by_player[pick_name("player", player or "", by_player)]
    frames = [file_as_frame(folder / shard.path) for shard in series.shards]
    whole = pd.concat(frames, ignore_index=True)
    whole.attrs = frames[0].attrs | {"last_seed": series.seeds[-1]}
    return whole
