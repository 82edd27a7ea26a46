"""Usage: conda_create.py PREFIX [--no-deps] SPEC...  Fills a conda prefix without micromamba."""

import asyncio
import sys

from rattler import VirtualPackage, install, solve


async def create(prefix: str, arguments: list[str]) -> None:
    specs = [argument for argument in arguments if argument != "--no-deps"]
    records = await solve(["conda-forge"], specs, virtual_packages=VirtualPackage.detect())
    if specs != arguments:
        names = {spec.split("=")[0] for spec in specs}
        records = [record for record in records if record.name.normalized in names]
    await install(records, prefix, show_progress=False)


asyncio.run(create(sys.argv[1], sys.argv[2:]))
