"""Builds the executables, the wheels and the web page into dist/."""

import argparse
import hashlib
import time

from release import executables, libraries, tools, wheels
from release.platforms import PLATFORMS


def write_checksums() -> None:
    files = sorted(tools.DIST.glob("midge*"))
    lines = [f"{hashlib.sha256(file.read_bytes()).hexdigest()}  {file.name}\n" for file in files]
    (tools.DIST / "SHA256SUMS").write_text("".join(lines))


def main() -> None:
    known = {platform.name: platform for platform in PLATFORMS}
    parser = argparse.ArgumentParser("scripts/release", description=__doc__)
    parser.add_argument("platforms", nargs="*", help=f"by default all: {', '.join(known)}")
    names = parser.parse_args().platforms or list(known)
    if unknown := set(names) - set(known):
        parser.error(f"there is no platform {unknown.pop()}; choose from {', '.join(known)}")

    tools.DIST.mkdir(exist_ok=True)
    for name in names:
        platform, start = known[name], time.monotonic()
        print(f"Building for {name}", flush=True)
        libraries.build(platform)
        files = [executables.build(platform)]
        if platform.wheel_tag:
            files += wheels.build(platform)
        for file in files:
            print(f"  dist/{file.name}: {file.stat().st_size:,} bytes")
        print(f"  That took {time.monotonic() - start:.0f} s.", flush=True)
    write_checksums()


main()
