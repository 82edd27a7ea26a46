"""Usage: conda_create.py PREFIX SPEC...  Fills a conda prefix on a machine without micromamba."""

import asyncio
import sys

from rattler import VirtualPackage, install, solve


async def create(prefix: str, specs: list[str]) -> None:
    records = await solve(["conda-forge"], specs, virtual_packages=VirtualPackage.detect())
    await install(records, prefix, show_progress=False)


asyncio.run(create(sys.argv[1], sys.argv[2:]))
