"""Where what can be made again is kept between runs."""

import os
from pathlib import Path

from platformdirs import user_cache_dir


def cache_folder() -> Path:
    return Path(os.environ.get("CUA_HUB_CACHE_DIR") or user_cache_dir("cua-hub")).absolute()
