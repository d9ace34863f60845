import os
from pathlib import Path

from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

PUBLIC_DATA = Path(__file__).parents[2] / "shared" / "data"
if PUBLIC_DATA.is_dir():
    os.environ.setdefault("NLPEVAL_DATA", str(PUBLIC_DATA))
