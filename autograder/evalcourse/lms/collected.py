"""What `collect` has to tell the instructor."""

from dataclasses import dataclass, field

MOST_LISTED = 10  # files of one student that were not placed


@dataclass
class Collected:
    kind: str
    new: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    late: list[str] = field(default_factory=list)
    unplaced: list[tuple[str, str]] = field(default_factory=list)  # (file, why)
    warnings: list[tuple[str, str]] = field(default_factory=list)  # (folder, what to look at)
    doubts: list[tuple[str, str]] = field(default_factory=list)  # (folder, why its owner is unsure)
    notices: list[str] = field(default_factory=list)

    def leave_out(self, paths: list[str], why: str) -> None:
        if len(paths) > MOST_LISTED:
            paths = [*paths[:MOST_LISTED], f"... and {len(paths) - MOST_LISTED} more"]
        self.unplaced += [(path, why) for path in paths]
