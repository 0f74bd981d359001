"""Compresses a folder."""

import lzma
import platform
import tarfile
from pathlib import Path


def write_archive(folder: Path, output: Path, preset: int) -> None:
    """An earlier file of that name stays until the new one is whole."""
    # Most of the bytes are machine code, which shrinks more once its jumps are made absolute.
    jumps = [{"id": lzma.FILTER_X86}] if platform.machine() == "x86_64" else []
    partial = output.with_name(f"{output.name}.partial")
    try:
        with (
            lzma.open(partial, "wb", filters=[*jumps, {"id": lzma.FILTER_LZMA2, "preset": preset}]) as stream,
            tarfile.open(fileobj=stream, mode="w|") as archive,
        ):
            archive.add(folder, folder.name, filter=_without_owner)
        partial.replace(output)
    finally:
        partial.unlink(missing_ok=True)


def _without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    return member
